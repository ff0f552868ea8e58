import bz2
import gzip
import io
import json
import lzma
import zipfile
from pathlib import Path

import numpy as np
import pytest
import xlsxwriter

from label_ranker.errors import Problem
from label_ranker.files import file_table
from label_ranker.files.dataset import read_dataset
from label_ranker.files.read_options import ReadOptions

ROWS = [
    ["text", "price", "label"],
    ['Café, "very" good for a day; really', 1250.5, "food"],
    ["the parcel has never come", 2, ""],
    ["a card that was lost twice", 30.25, "bank"],
]
CLEAN = """text,price,label
"Café, ""very"" good for a day; really",1250.5,food
the parcel has never come,2,
a card that was lost twice,30.25,bank
"""
RECORDS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
WORKBOOKS = Path(__file__).with_name("workbooks")  # ROWS, as written by xlwt and odfpy.


@pytest.fixture
def read(tmp_path):
    def read(content, name="a.csv", **options):
        path = tmp_path / name
        if isinstance(content, dict):
            with xlsxwriter.Workbook(path) as book:
                for title, rows in content.items():
                    sheet = book.add_worksheet(title)
                    for number, row in enumerate(rows):
                        sheet.write_row(number, 1, row)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_dataset(path, ReadOptions(**options))

    return read


def zipped(*names):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in names:
            archive.writestr(name, CLEAN)
    return content.getvalue()


def with_labels(*labels, name="label"):
    return f"size,{name}\n" + "".join(f"{at}.5,{label}\n" for at, label in enumerate(labels))


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.csv", CLEAN, {}),
        ("a.csv.gz", gzip.compress(CLEAN.encode()), {}),
        ("a.csv.bz2", bz2.compress(CLEAN.encode()), {}),
        ("a.csv.xz", lzma.compress(CLEAN.encode()), {}),
        ("a.zip", zipped("a.csv"), {}),
        ("a.xls", (WORKBOOKS / "rows.xls").read_bytes(), {}),
        ("a.ods", (WORKBOOKS / "rows.ods").read_bytes(), {}),
        ("a.csv", CLEAN.replace("\n", "\r\n").encode("utf-8-sig"), {}),
        ("a.txt", CLEAN.replace("\n", "\r").encode("utf-16"), {}),
        ("a.csv", CLEAN.encode("cp1252"), {"encoding": "cp1252"}),
        ("a.csv", CLEAN.replace("é", "e\u0301"), {}),
        ("a.csv", CLEAN.replace(",", ";").replace("é;", "é,").replace(".", ","), {}),
        ("a.csv", "sep=^\n" + CLEAN.replace(",", "^").replace("é^", "é,"), {}),
        ("a.csv", CLEAN.replace(",", ", ").replace("é, ", "é,"), {}),
        ("a.csv", "Sales, May,\n,,\n" + CLEAN + "\n , ,\nTotal,1282.75,\n", {}),
        ("a.csv", CLEAN.replace("\n", ",,\n").replace("2,,,", "2"), {}),
        ("a.csv", CLEAN.replace("a card", "text,price,label\na card"), {}),
        ("a.csv", f"```csv\n{CLEAN}```\n", {}),
        ("a.csv", CLEAN.split("\n", 1)[1], {"header_row": 0, "label_column": "column 3"}),
        ("a.tsv", "\n".join("\t".join(map(str, row)) for row in ROWS), {}),
        ("a.json", json.dumps(RECORDS), {}),
        ("a.json", json.dumps({"count": 3, "rows": RECORDS}), {}),
        ("a.json", json.dumps([{"data": record} for record in RECORDS]), {}),
        ("a.json", json.dumps({name: rest for name, *rest in zip(*ROWS, strict=True)}), {}),
        ("a.jsonl", "\n\n".join(map(json.dumps, RECORDS)), {}),
        ("a.xlsx", {"Notes": [["About this"]], "Data": [["May"], [], *ROWS]}, {}),
        ("a.xlsx", {"Old": ROWS[:2], "New": ROWS}, {"sheet": "new"}),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 10 else "",
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, name, content, options):
    contents = read(content, name, **options)
    prices = np.array([1250.5, 2, 30.25])
    assert contents.labels.tolist() == ["food", "", "bank"]
    assert contents.split.texts == [row[0] for row in ROWS[1:]]
    np.testing.assert_allclose(
        contents.split.table.T, [(prices - prices.mean()) / prices.std()], 1e-5
    )


@pytest.mark.parametrize(
    ("name", "content", "options", "cause"),
    [
        ("a.csv", CLEAN.encode("cp1252"), {}, "line 2, is not UTF-8.*--encoding cp1252"),
        ("a.csv", CLEAN, {"encoding": "latin-99"}, "'latin-99' is unknown.*cp1252"),
        ("a.csv", CLEAN, {"encoding": "undefined"}, "'undefined' is unknown"),
        ("a.csv.gz", gzip.compress(CLEAN.encode())[:-20], {}, "cannot be read"),
        ("a.csv", b"text\n\x81\n", {"encoding": "cp1252"}, "not CP1252 text. Name another"),
        ("a.zip", zipped("a.csv", "b.csv"), {}, "Multiple files"),
        ("a.csv", "text,label\n", {}, "no rows"),
        ("a.csv", 'text,label\n"open,a\nnext,b\n', {}, "line 2, has a quote"),
        ("a.csv", "text,label\nHi,a\nHello, you,b\n", {}, "line 3, has 3 cells"),
        ("a.csv", "5.1,3.5,setosa\n4.9,3.0,setosa\n", {}, "--header-row 0"),
        ("a.csv", "win a prize,spam\nhi,ham\nfree,spam\n", {}, "--header-row 0"),
        ("a.csv", "mass,n,label\nkg,-,\n1,1,a\n2,1,\n", {}, "line 2, looks like a second header"),
        ("a.csv", CLEAN, {"label_column": "kind"}, "'kind'.*'text', 'price', 'label'"),
        ("a.csv", CLEAN, {"ignore": ("cost",)}, "'cost'.*'text', 'price', 'label'"),
        ("a.csv", CLEAN, {"use": ("label",)}, "holds the labels"),
        ("a.csv", CLEAN.replace("30.25", "-inf"), {}, "line 4, has '-inf' .* 'price'"),
        ("a.csv", CLEAN.replace("30.25", "1e999"), {}, "line 4, has '1e999'"),
        ("a.csv", CLEAN.replace("30.25", "#DIV/0!"), {}, "line 4, has '#DIV/0!'"),
        ("a.json", '[{"x": 1}, {"x": NaN}]', {}, "item 2, has 'NaN'"),
        ("a.json", '[{"x": 1}, {"x": 1e999}]', {}, "item 2, has '1e999'"),
        ("a.json", '[{"x": [1, 2]}, {"x": [1e999, 3]}]', {}, "item 2, has '1e999'.*'x.0'"),
        ("a.json", '[{"x": [1, 2]}, {"x": [NaN, 3]}]', {}, "item 2, has 'NaN'.*'x.0'"),
        ("a.csv", 'x,label\n"1,250",a\n980,\n', {}, "'1,250'.*--decimal"),
        ("a.csv", "x,class,category\n1,a,b\n", {}, "'class', 'category'.*--label-column"),
        ("a.csv", with_labels("yes", "", "", name="spam?"), {}, "'spam\\?'.*--no-labels"),
        ("a.csv", with_labels("None", "mild"), {}, "--unlabelled none"),
        ("a.csv", with_labels(*range(1001)), {}, "1,001 different"),
        ("a.json", '[{"x": 1, "label": ["a", "b"]}]', {}, "item 1.*one class at most"),
        ("a.jsonl", '{"x": 1}\n{"x": }\n', {}, "not valid JSON.*line 2"),
        ("a.json", "[[1, 2], [3, 4]]", {}, "item 1.*an object"),
        ("a.xlsx", {"Old": ROWS, "New": ROWS}, {}, "'Old', 'New'.*--sheet"),
        ("a.xlsx", {"Old": ROWS}, {"sheet": "New"}, "'New'.*'Old'"),
        ("a.xlsx", b"PK\x03\x04 cut short", {}, "cannot be read as a workbook"),
        ("a.xls", "<html><table></table></html>", {}, "is not CSV"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 10 else "",
)
def test_a_file_that_cannot_be_used_names_the_cause(read, name, content, options, cause):
    with pytest.raises(Problem, match=cause):
        read(content, name, **options)


def test_a_file_past_a_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(file_table, "MOST_ROWS", 2)
    with pytest.raises(Problem, match="more than 2 rows"):
        read(CLEAN)


def test_a_very_long_cell_is_kept_whole(read):
    contents = read(f"text\n{'word ' * 40_000}\nshort\n")
    assert len(contents.table.cells["text"].iloc[0]) == 200_000


def test_commas_in_a_file_of_one_column_are_letters(read):
    assert read("text\nHello, you\nBye, you\n").split.texts == ["Hello, you", "Bye, you"]


def test_a_label_that_is_merged_over_rows_is_each_rows_label(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["text", "one", "two", "three"])
        sheet.write(0, 1, "label")
        sheet.merge_range(1, 1, 2, 1, "a")
    assert read_dataset(tmp_path / "a.xlsx", ReadOptions()).labels.tolist() == ["a", "a", ""]


def test_quotes_in_an_unquoted_tsv_are_letters(read):
    contents = read('text\tlabel\n"Hi" he said\ta\n"open\tb\n', "a.tsv")
    assert contents.split.texts == ['"Hi" he said', '"open']


@pytest.mark.parametrize(
    ("saved", "options", "labels"),
    [
        (["Spam", " spam ", "spam.", "spam", "ham"], {}, ["spam"] * 4 + ["ham"]),
        (["1", "1.0", "1.1", "1.10", "-1"], {}, ["1", "1", "1.1", "1.10", "-1"]),
        (["a", "N/A", "nan", "?", "-", "NULL", "n.a."], {}, ["a"] + [""] * 6),
        (["+", "-", ""], {}, ["+", "-", ""]),
        (["NA", "none", ""], {"unlabelled": ("",)}, ["NA", "none", ""]),
        (["0", "-1.0"], {"unlabelled": ("-1",)}, ["0", ""]),
    ],
)
def test_spellings_of_a_label(read, saved, options, labels):
    assert read(with_labels(*saved), **options).labels.tolist() == labels


@pytest.mark.parametrize("name", ["Label", "class", "Category", "gold_label", "y"])
def test_a_label_column_with_another_name_is_found_and_named(read, name):
    contents = read(with_labels("a", "", name=name))
    assert (contents.classes, len(contents.split.layout.table_fields)) == (["a"], 1)
    assert f"1 labelled in {name!r}" in contents.summary()[0]


def test_a_like_name_can_be_a_feature(read):
    assert (
        len(read(with_labels("a", "b", name="class"), no_labels=True).split.layout.table_fields)
        == 2
    )
    assert len(read("x,y\n1,2\n3,4\n").split.layout.table_fields) == 2


def test_columns_about_the_file_or_the_labelling_are_no_features(read):
    rows = [
        ",id,size,split,label_text,by,label",
        "0,a,1,train,Cat,me,1",
        "1,b,2,test,Dog,,",
        "2,c,3,test,Cat,,",
    ]
    assert read("\n".join(rows)).ignored == ["column 1", "id", "split", "label_text", "by"]
    assert (
        read("\n".join(rows), use=("ID", "split")).summary()[1].count("Categories: 'id', 'split'.")
    )


def test_nested_json_is_spread_over_columns(read):
    records = [{"item": {"age": age, "at": [age, 1]}, "label": ["a"]} for age in (1, 2)]
    contents = read(json.dumps(records), "a.json", ignore=("item.at.1",))
    assert (list(contents.split.numbers), contents.classes) == (["item.age", "item.at.0"], ["a"])


@pytest.mark.parametrize(("decimal", "first"), [(".", 1250), (",", 1.25)])
def test_the_decimal_option_settles_a_doubt(read, decimal, first):
    assert read('x\n"1,250"\n980\n', decimal=decimal).split.numbers["x"].values[0] == first
