"""Reads a sheet of a workbook."""

import io
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetVisibleEnum,
)

from label_ranker.errors import Problem
from label_ranker.files.file_table import FileTable, check_size, find_name, listed, quoted
from label_ranker.files.header import SAMPLE_ROWS, Grid, is_filled, known_names, table_from_grid
from label_ranker.files.read_options import ReadOptions
from label_ranker.files.workbook_size import check_workbook_size

_OPEN_DOCUMENT = b"opendocument"


def read_workbook(name: str, content: bytes, options: ReadOptions) -> FileTable:
    """Read the sheet that the options name, or else the only likely one, as a table."""
    try:
        if content.startswith(b"PK"):
            check_workbook_size(name, zipfile.ZipFile(io.BytesIO(content)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        # The library cannot read merged cells of an OpenDocument file.
        has_merges = _OPEN_DOCUMENT not in content[:99]
        load = partial(book.get_sheet_by_name, load_merged_cells=has_merges)
        sheet = _sheet(name, book, load, options)
        check_size(name, rows=sheet.height - 1, columns=sheet.width)
        # The grid also holds the empty rows and columns before the first value.
        check_size(name, cells=sheet.total_height * sheet.total_width)
        grid = _grid(sheet, sheet.merged_cell_ranges if has_merges else [])
        table = table_from_grid(name, grid, "row", options)
    # The last three are how zipfile meets a part that is damaged, cut short or encrypted.
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise Problem(
            f"{name} cannot be read as a workbook: {quoted(str(error))}. "
            "Save it again as .xlsx or CSV, with no password."
        ) from None
    if len(book.sheet_names) == 1:
        return table
    return replace(table, notes=(f"Using the sheet {quoted(sheet.name)}.", *table.notes))


def _sheet(
    name: str, book: CalamineWorkbook, load: Callable[[str], CalamineSheet], options: ReadOptions
) -> CalamineSheet:
    if options.sheet is not None:
        return load(find_name(options.sheet, book.sheet_names, "sheet", name))
    visible = [
        load(about.name)
        for about in book.sheets_metadata
        if about.visible == SheetVisibleEnum.Visible
    ]
    filled = [sheet for sheet in visible if sheet.height]
    if not filled:
        raise Problem(f"{name} is empty.")
    likely = [
        sheet
        for sheet in filled
        if any(known_names(row, options) for row in islice(sheet.iter_rows(), SAMPLE_ROWS))
    ] or filled
    if len(likely) > 1:
        names = listed((sheet.name for sheet in filled), 100)
        raise Problem(f"{name} has several sheets: {names}. Choose one with --sheet.")
    return likely[0]


def _grid(sheet: CalamineSheet, merges: list[tuple[tuple[int, int], tuple[int, int]]]) -> Grid:
    saved = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [[_value(cell) for cell in row] for row in saved]
    # A cell that is merged downwards shows its value in each of those rows.
    for (top, left), (bottom, _) in merges:
        for row in rows[top + 1 : bottom + 1]:
            if left < len(row) and any(map(is_filled, row)):
                row[left] = rows[top][left]
    return {number: row for number, row in enumerate(rows, 1) if any(map(is_filled, row))}


def _value(cell: Any) -> Any:
    # A workbook keeps every number as a float.
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53:
        return int(cell)
    return cell.value if isinstance(cell, CellError) else cell
