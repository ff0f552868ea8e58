"""A file that is past a limit is refused before it is loaded, and one within them is read whole."""

import gzip
import json
import os
import threading
import tracemalloc
import zipfile

import pytest
import xlsxwriter
from click.testing import CliRunner

from label_ranker.cli import main
from label_ranker.errors import Problem
from label_ranker.files import excel, file_table
from label_ranker.files.opening import read_table
from label_ranker.files.read_options import ReadOptions

MB = 1_000_000
ROWS = 5_000
# Full of what could be miscounted as rows or cells.
AWKWARD = '\\"a", {[b]},\n\\' * 20
WIDE_ROW = b"a," * 4_999 + b"a\n"


@pytest.fixture(autouse=True)
def fewer_rows(monkeypatch):
    monkeypatch.setattr(file_table, "MOST_ROWS", ROWS)
    monkeypatch.setattr(file_table, "_MOST_CELLS", 200 * ROWS)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "start", "repeated", "limit"),
    [
        ("a.csv", b"text,label\n", b"a short note,\n", "5,000 rows"),
        ("a.csv.gz", b"text,label\r", b'"a\nnote",\r', "5,000 rows"),
        ("a.csv", b"", b"a_long_name" * 8 + b",", "10,000 columns"),
        ("a.csv", b"", WIDE_ROW, "1,000,000 cells"),
        ("a.jsonl", b"", b'{"text": "a short note"}\n', "5,000 rows"),
        ("a.jsonl.gz", b"", b'"a short note"\n', "5,000 rows"),
        ("a.json", b"[", b'{"text": "a short note"},', "5,000 rows"),
        ("a.json", b'{"text": [', b'"a short note",', "5,000 rows"),
        ("a.json", b"[{", b'"a long name of a column": 1,', "10,000 columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_large_text_file_is_refused_unloaded(tmp_path, name, start, repeated, limit):
    content = start + repeated * (40 * MB // len(repeated))
    path = tmp_path / name
    path.write_bytes(gzip.compress(content, 1) if name.endswith(".gz") else content)

    tracemalloc.start()
    try:
        with pytest.raises(Problem, match=f"{name} has more than {limit}"):
            read_table(path, ReadOptions())
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
        path.unlink()

    assert peak < 30 * MB


@pytest.mark.parametrize("name", ["a.csv", "a.json", "a.jsonl", "a.csv.zip", "pipe"])
def test_a_large_file_at_the_limit_is_read_whole(tmp_path, name):
    path, line = tmp_path / name, json.dumps({"text": AWKWARD, "list": [[1, 2], 3]})
    quoted = AWKWARD.replace('"', '""')
    lines = "text,label\n" + f'"{quoted}",\n,\n' * ROWS
    if name == "pipe":
        os.mkfifo(path)
        threading.Thread(target=path.write_text, args=[lines], daemon=True).start()
    elif name == "a.csv.zip":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("a.csv", lines)
    else:
        texts = {"a.json": f"[{','.join([line] * ROWS)}]", "a.jsonl": f"{line}\n" * ROWS}
        path.write_text(texts.get(name, lines), encoding="utf-16")

    assert read_table(path, ReadOptions()).cells["text"].tolist() == [AWKWARD] * ROWS


def write_workbook(path, *last_cells):
    with xlsxwriter.Workbook(path) as book:
        for last_cell in last_cells:
            sheet = book.add_worksheet()
            sheet.write_column("A1", ["text", "a note"])
            sheet.write(last_cell, "the last note")
            sheet.write_blank("ZZ9000", None, book.add_format({"bold": True}))
        book.add_worksheet()


@pytest.mark.parametrize(
    ("last_cell", "limit"),
    [("A6000", "5,000 rows"), ("XFD2", "10,000 columns"), ("ZZ4000", "1,000,000 cells")],
)
def test_a_large_workbook_is_refused_unloaded(tmp_path, monkeypatch, last_cell, limit):
    write_workbook(tmp_path / "a.xlsx", last_cell)
    monkeypatch.delattr(excel, "CalamineWorkbook")
    with pytest.raises(Problem, match=f"more than {limit}"):
        read_table(tmp_path / "a.xlsx", ReadOptions())


def test_a_small_sheet_is_read_beside_a_large_one(tmp_path):
    write_workbook(tmp_path / "a.xlsx", "A6000", "A3")
    assert len(read_table(tmp_path / "a.xlsx", ReadOptions(sheet="Sheet2")).cells) == 2


def test_an_open_document_counts_its_repeated_rows(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as archive:
        archive.writestr(
            "content.xml",
            '<table:table table:name="S"><table:table-row table:number-rows-repeated="6000">'
            '<table:table-cell office:value-type="float" office:value="1"/>',
        )
    with pytest.raises(Problem, match="more than 5,000 rows"):
        read_table(tmp_path / "a.ods", ReadOptions())


def test_a_lack_of_memory_is_a_message(tmp_path, monkeypatch):
    (tmp_path / "a.csv").write_text("text\na note\n")
    monkeypatch.setattr("label_ranker.files.opening.MOST_BYTES", 2**60)
    result = CliRunner().invoke(main, ["rank", str(tmp_path / "a.csv")])
    assert (result.exit_code, "not enough memory" in result.output) == (1, True)
