"""Writes a table as CSV, TSV, Excel, JSON or JSON Lines."""

import csv
import datetime
import io
import json
import re
import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import xlsxwriter

from label_ranker.errors import Problem
from label_ranker.files.file_table import FileTable, as_text, quoted
from label_ranker.files.formulas import guarded

_LONGEST_EXCEL_CELL = 32_767  # This and the next are Excel's own limits.
_MOST_EXCEL_DIGITS = 15
# Only what Excel shows again as it was written, so not 007 or 1.50.
_PLAIN_NUMBER = re.compile(r"0|-?[1-9][0-9]*|-?(0|[1-9][0-9]*)\.[0-9]*[1-9]")
_TIME_FORMATS = {
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}


def as_delimited(table: FileTable, separator: str = ",") -> str:
    """Write a table as CSV text, in which no cell can run as a formula."""
    columns = [
        [
            guarded(cell) if type(cell) is str else as_text(cell)
            for cell in [header, *cells.tolist()]
        ]
        for header, (_, cells) in zip(table.headers, table.cells.items(), strict=True)
    ]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(zip(*columns, strict=True))
    return text.getvalue()


def _write_delimited(table: FileTable, path: Path, separator: str) -> None:
    text = as_delimited(table, separator)
    # Without a byte-order mark, Excel reads accents in the system's older encoding.
    path.write_bytes(text.encode("ascii" if text.isascii() else "utf-8-sig", "backslashreplace"))


def _json_lines(table: FileTable) -> list[bytes]:
    records = table.records
    if records is None:
        keys = [header or name for header, name in zip(table.headers, table.cells, strict=True)]
        records = [dict(zip(keys, row, strict=True)) for row in table.cells.to_numpy().tolist()]
    # Label Studio would take a field named data for the whole task.
    if "data" in table.cells and not table.records_are_tasks:
        records = [{"data": record} for record in records]
    encoder = json.JSONEncoder(ensure_ascii=False, default=str)
    return [encoder.encode(record).encode(errors="backslashreplace") for record in records]


def _write_workbook(table: FileTable, path: Path) -> None:
    with xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": path.parent}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        formats = {kind: book.add_format({"num_format": f}) for kind, f in _TIME_FORMATS.items()}
        for row, cells in enumerate([table.headers, *table.cells.to_numpy().tolist()]):
            for column, cell in enumerate(cells):
                text = cell if type(cell) is str else as_text(cell)
                if len(text) > _LONGEST_EXCEL_CELL:
                    raise Problem(
                        f"{table.place(table.cells.index[row - 1])}, has {len(text):,} characters "
                        f"in {quoted(table.headers[column])}, and an Excel cell holds "
                        f"{_LONGEST_EXCEL_CELL:,}. Write .csv or .json instead."
                    )
                if type(cell) in formats:
                    sheet.write_datetime(row, column, cell, formats[type(cell)])
                elif type(cell) is bool:
                    sheet.write_boolean(row, column, cell)
                elif row and _is_number(cell, text, table):
                    sheet.write_number(row, column, float(text))
                elif text:
                    _write_text(sheet, row, column, text)


def _is_number(cell: Any, text: str, table: FileTable) -> bool:
    if type(cell) is float:
        return abs(cell) < float("inf")
    # Only a delimited file leaves open whether digits are a number.
    may_be = type(cell) is int or table.unit == "line"
    return may_be and len(text) <= _MOST_EXCEL_DIGITS and bool(_PLAIN_NUMBER.fullmatch(text))


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    text = text.encode(errors="backslashreplace").decode()
    # XlsxWriter would copy such a string into the file as markup.
    if text.startswith("<r>") and text.endswith("</r>"):
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)


_WRITERS: dict[str, Callable[[FileTable, Path], object]] = {
    ".csv": lambda table, path: _write_delimited(table, path, ","),
    ".tsv": lambda table, path: _write_delimited(table, path, "\t"),
    ".xlsx": _write_workbook,
    ".json": lambda table, path: path.write_bytes(b"[\n%s\n]\n" % b",\n".join(_json_lines(table))),
    ".jsonl": lambda table, path: path.write_bytes(b"\n".join([*_json_lines(table), b""])),
}


def check_output(path: Path, source: Path | None = None, *, overwrite: bool) -> None:
    """Refuse a path that cannot or should not be written, before any work is done for it."""
    if path.suffix.lower() not in _WRITERS:
        raise Problem(f"The output {path.name!r} must end in one of {', '.join(_WRITERS)}.")
    if not path.parent.is_dir():
        raise Problem(f"The folder {str(path.parent)!r} does not exist.")
    if not path.exists():
        return
    if source and path.samefile(source):
        raise Problem(f"{path.name} is the file being ranked. Give --output another name.")
    if path.stat().st_size and not overwrite:
        raise Problem(
            f"{path.name} exists and may hold labels. Give --output another name, "
            "or add --overwrite."
        )


def write_table(table: FileTable, path: Path) -> None:
    """Write a table in the format that the path's ending names: all of it, or nothing."""
    target = path.resolve()
    try:
        with TemporaryDirectory(dir=target.parent, prefix=".label-ranker-") as folder:
            draft = Path(folder, target.name)
            _WRITERS[path.suffix.lower()](table, draft)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except (OSError, xlsxwriter.exceptions.FileCreateError) as error:
        raise Problem(f"{path.name} cannot be written: {error}") from None
