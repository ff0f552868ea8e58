"""Refuses a workbook that is past a limit, by scanning its XML before it is loaded.

The workbook library takes memory for a sheet's whole rectangle, and ends the process if it
gets none.
"""

import re
from collections.abc import Iterator
from zipfile import ZipFile

from xlsxwriter.utility import xl_cell_to_rowcol

from label_ranker.errors import Problem
from label_ranker.files.file_table import check_size
from label_ranker.files.header import SAMPLE_ROWS

Extent = tuple[int, int]  # Rows and columns, from the first cell to the last with a value.

_PIECE = 1_000_000  # Bytes read at a time. This bounds only the memory.
_EXCEL_SHEET = re.compile(r"xl/worksheets/[^/]+\.xml")
# A cell that has only a style closes its own tag.
_EXCEL_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^<>]*+(?<!/)><(?:v|is|f)\b')
_OPEN_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(\s[^<>]*+|/?)>")
_REPEATS = re.compile(rb'-repeated="(\d{1,9})"')


def check_workbook_size(name: str, archive: ZipFile) -> None:
    """Raise a `Problem` if the workbook is too large, or every sheet of it is."""
    check_size(name, size=sum(part.file_size for part in archive.infolist()))
    if "content.xml" in archive.namelist():
        extents = _open_document_extents(_pieces(archive, "content.xml"))
    else:
        sheets = filter(_EXCEL_SHEET.fullmatch, archive.namelist())
        extents = [_excel_extent(_pieces(archive, sheet)) for sheet in sheets]
    problems = []
    for rows, columns in (extent for extent in extents if extent[0]):
        try:
            check_size(name, rows=rows - SAMPLE_ROWS, columns=columns)
            return
        except Problem as problem:  # Another sheet, within the limits, may be the one to read.
            problems.append(problem)
    if problems:
        raise problems[0]


def _pieces(archive: ZipFile, part: str) -> Iterator[bytes]:
    """Yield the part's XML in pieces, cut only before the start of a tag."""
    with archive.open(part) as file:
        rest = b""
        while piece := file.read(_PIECE):
            whole, mark, start = piece.rpartition(b"<")
            yield rest + whole
            rest = mark + start
        yield rest


def _excel_extent(pieces: Iterator[bytes]) -> Extent:
    rows, columns = 0, 0
    for piece in pieces:
        if cells := _EXCEL_CELL.findall(piece):
            rows = int(cells[-1][1])
            for letters in {letters for letters, _ in cells}:
                columns = max(columns, xl_cell_to_rowcol(f"{letters.decode()}1")[1] + 1)
    return rows, columns


def _open_document_extents(pieces: Iterator[bytes]) -> list[Extent]:
    extents: list[Extent] = [(0, 0)]
    row, column = 0, 0
    for piece in pieces:
        for kind, attributes in _OPEN_TAG.findall(piece):
            count = int(found[1]) if (found := _REPEATS.search(attributes)) else 1
            if kind == b"table":
                extents.append((0, 0))
                row = 0
            elif kind == b"table-row":
                row, column = row + count, 0
            else:
                column += count
                if b"value-type=" in attributes:
                    extents[-1] = row, max(extents[-1][1], column)
    return extents
