import csv
import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from python_calamine import CalamineWorkbook
from sklearn.datasets import load_iris

from label_ranker.cli import main
from ranked_batch import rank

AWKWARD = ["=1+1", "@SUM(A1)", "-2+3", " +cmd", "<r>&</r>", "two\r\nlines", "café", "007", "-5"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def iris(folder):
    data = load_iris(as_frame=True)
    frame = data.data.assign(
        label=np.where(data.target.index % 10, "", data.target_names[data.target])
    )
    frame.insert(0, "id", frame.index)
    frame.to_csv("iris.csv", index=False)
    return frame


def run(*arguments, status=0):
    result = CliRunner().invoke(
        main, ["rank", *arguments, "--text-features", "tfidf"], catch_exceptions=False
    )
    assert result.exit_code == status, result.output
    return result


def rows(result):
    return list(csv.DictReader(io.StringIO(result.stdout_bytes.decode(), newline="")))


def ids(result):
    return [int(row["id"]) for row in rows(result) if row["rank"]]


@pytest.mark.parametrize(
    "method", [{}, {"strategy": "ranked-batch"}, {"strategy": "random", "seed": 5}]
)
def test_the_order_is_the_methods_and_labelled_rows_come_last(iris, method):
    X = iris.drop(columns=["id", "label"]).sort_index(axis="columns")
    y = pd.factorize(iris["label"].where(iris["label"] != ""))[0]
    expected = rank(((X - X.mean()) / X.std(ddof=0)).to_numpy(np.float32), y, **method).indices

    result = run("iris.csv", *(f"--{name}={value}" for name, value in method.items()))

    assert [int(row["id"]) for row in rows(result)] == [*expected, *range(0, 150, 10)]
    assert [row["rank"] for row in rows(result)] == [*map(str, range(1, 136)), *[""] * 15]
    assert "150 rows, 15 labelled in 'label' with 3 classes" in result.stderr


def test_a_limit_gives_the_first_rows_and_says_what_it_left_out(iris):
    result = run("iris.csv", "--limit", "5")
    assert rows(result) == rows(run("iris.csv"))[:5]
    assert "left out 145 rows, 15 of them labelled" in result.stderr


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "json", "jsonl"])
def test_the_output_can_be_ranked_again(iris, suffix):
    run("iris.csv", "-o", f"out.{suffix}")
    again = run(f"out.{suffix}", "--strategy", "ranked-batch")
    assert list(rows(again)[0]) == ["rank", *iris]
    assert "Ignored: 'rank', 'id'." in again.stderr
    assert ids(again)[:5] == ids(run("iris.csv", "--strategy", "ranked-batch"))[:5]


def test_a_cold_start_can_be_labelled_and_ranked_again_and_again(iris):
    iris.drop(columns="label").to_csv("0.csv", index=False)
    for turn in range(3):
        run(f"{turn}.csv", "-o", f"{turn + 1}.csv")
        sheet = pd.read_csv(f"{turn + 1}.csv", dtype=object)
        assert sheet["rank"].count() == 150 - 4 * turn
        sheet.loc[:3, "label"] = ["a", "b", "a", "b"]
        sheet.to_csv(f"{turn + 1}.csv", index=False)
    assert list(sheet) == ["rank", "original_rank", *iris]


def test_a_users_own_rank_column_is_kept(folder):
    (folder / "a.csv").write_text("age,rank\n30,major\n20,private\n")
    result = run("a.csv")
    assert {(row["age"], row["rank"]) for row in rows(result)} == {
        ("30", "major"),
        ("20", "private"),
    }
    assert list(rows(result)[0]) == ["label_rank", "age", "rank"]
    assert "Categories: 'rank'" in result.stderr


@pytest.fixture
def awkward(folder):
    with (folder / "a.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["=Text "], *([text] for text in AWKWARD)])


def test_csv_output_has_no_formula_and_is_otherwise_unchanged(awkward, folder):
    expected = {"'" + text for text in AWKWARD[:4]} | set(AWKWARD[4:])
    assert {row["'=Text "] for row in rows(run("a.csv"))} == expected
    run("a.csv", "-o", "b.csv")
    assert (folder / "b.csv").read_bytes().startswith(b"\xef\xbb\xbfrank,")
    assert {row["'=Text "] for row in rows(run("b.csv"))} == expected


def test_excel_output_keeps_text_as_text(awkward):
    run("a.csv", "-o", "b.xlsx")
    book = CalamineWorkbook.from_path("b.xlsx")
    header, *body = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert header == ["rank", "=Text "]
    assert {text for _, text in body} == {*AWKWARD[:-1], -5}
    assert b"<f>" not in zipfile.ZipFile("b.xlsx").read("xl/worksheets/sheet1.xml")


def test_a_guarded_label_is_the_same_class_as_a_typed_one(folder):
    (folder / "a.csv").write_text("x,label\n1,'+ve\n2,+ve\n3,\n")
    assert "1 class ('+ve')" in run("a.csv").stderr


def test_an_export_stays_importable_with_its_annotations(folder):
    result = [{"from_name": "mood", "value": {"choices": ["sad"]}}]
    done = {"id": 1, "data": {"text": "=a"}, "annotations": [{"result": result}]}
    (folder / "a.json").write_text(json.dumps([done, {"id": 2, "data": {"text": "b"}}]))
    run("a.json", "-o", "b.json")
    assert json.loads((folder / "b.json").read_text()) == [
        {"id": 2, "data": {"rank": 1, "text": "b"}},
        done | {"data": {"rank": None, "text": "=a"}},
    ]


def test_a_number_too_large_for_a_float_keeps_its_digits(folder):
    (folder / "a.json").write_text('[{"x": 1.5, "note": {"a": 1e999, "b": [-2E+400, 0.5]}}]')
    run("a.json", "--ignore", "note", "-o", "b.json")
    assert json.loads((folder / "b.json").read_text()) == [
        {"rank": 1, "x": 1.5, "note": {"a": "1e999", "b": ["-2E+400", 0.5]}}
    ]


def test_a_skipped_task_comes_after_the_other_open_ones(folder):
    tasks = [{"id": at, "data": {"size": at**2 + 0.5}} for at in range(9)]
    (folder / "a.json").write_text(json.dumps(tasks))
    first = ids(run("a.json"))[0]
    tasks[first]["annotations"] = [{"result": [], "was_cancelled": True}]
    (folder / "a.json").write_text(json.dumps(tasks))
    assert ids(run("a.json")).index(first) == 8
    assert ids(run("a.json", "--limit", "8")) == ids(run("a.json"))[:8]


def test_a_row_without_values_comes_after_the_other_open_ones(folder):
    (folder / "a.csv").write_text("id,x,z\n0,-,NA\n1,1,2\n2,3,\n3,5,5\n4,2,1\n")
    result = run("a.csv")
    assert ids(result).index(0) == 4
    assert "after the other open ones: 1." in result.stderr


def test_a_column_named_data_is_not_taken_for_the_task(folder):
    (folder / "a.csv").write_text("data\nhello\n")
    run("a.csv", "-o", "b.json")
    assert json.loads((folder / "b.json").read_text()) == [{"data": {"rank": 1, "data": "hello"}}]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-o", "link.csv", "--overwrite"], "is the file being ranked"),
        (["-o", "old.csv"], "add --overwrite"),
        (["-o", "out.pdf"], ".csv, .tsv, .xlsx, .json, .jsonl"),
        (["-o", "nowhere/out.csv"], "does not exist"),
        (["--label-column", "id"], "nothing to rank"),
        (["--estimator", "MultinomialNB"], "Negative values"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_no_file(iris, folder, arguments, cause):
    (folder / "link.csv").symlink_to("iris.csv")
    (folder / "old.csv").write_text("an afternoon's labels")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert cause in run("iris.csv", *arguments, status=1).stderr
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_write_that_fails_halfway_leaves_the_old_file(folder):
    (folder / "a.csv").write_text(f"text\nshort\n{'word ' * 8_000}\n")
    (folder / "b.xlsx").write_text("old")
    assert (
        "line 3, has 40,000 characters"
        in run("a.csv", "-o", "b.xlsx", "--overwrite", status=1).stderr
    )
    assert sorted(path.name for path in folder.iterdir()) == ["a.csv", "b.xlsx"]
    assert (folder / "b.xlsx").read_text() == "old"
