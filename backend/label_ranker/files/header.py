"""Finds the table in a grid of cells: its header, and the rows and columns that hold data."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import Any

import pandas as pd

from label_ranker.base.plurals import counted
from label_ranker.errors import Problem
from label_ranker.features.tables.numbers import BLANKS
from label_ranker.files.file_table import FileTable, as_text, check_size, listed, name_key, quoted
from label_ranker.files.formulas import unguarded
from label_ranker.files.read_options import ReadOptions

# Rows that are not empty, by their number in the file.
Grid = dict[int, Sequence[Any]]

SAMPLE_ROWS = 60  # Those in which the header is looked for. This and the next two are by judgement.
_MOST_TITLE_ROWS = 20
_MOST_WORDS_IN_LONE_HEADER = 3  # A lone cell with more is data.
_NUMBER = re.compile(r"[-+]?[\d.,]+")
_UNIT = re.compile(r"\D{1,20}([23]\W?)?")
_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?")


def is_filled(cell: Any) -> bool:
    """Tell whether a cell holds more than spaces."""
    return not isinstance(cell, str) or bool(cell.strip())


def known_names(row: Sequence[Any], options: ReadOptions) -> set[str]:
    """Find the cells of a row that are names which a header can be expected to have."""
    expected = ["label", "text", options.label_column or "label", *options.use, *options.ignore]
    return {name_key(as_text(cell)) for cell in row} & set(map(name_key, expected))


def header_number(grid: Grid, options: ReadOptions) -> int:
    """Find the header: the first row as wide as the table, unless one has a known name."""
    if options.header_row is not None:
        return options.header_row
    sample = dict(islice(grid.items(), SAMPLE_ROWS))
    filled = {number: sum(map(is_filled, row)) for number, row in sample.items()}
    usual_length = Counter(map(len, reversed(sample.values()))).most_common(1)[0][0]
    leading = list(sample)[: _MOST_TITLE_ROWS + 1]
    wide = (
        number
        for number in leading
        if 2 * filled[number] > max(filled.values()) and len(sample[number]) >= usual_length
    )
    first_wide = next(wide, leading[0])
    for number in leading:
        known = known_names(sample[number], options)
        # Past the first wide row, a lone "text" is more likely data.
        if known and (number <= first_wide or known != {"text"} or filled[first_wide] == 1):
            return number
    return first_wide


def table_from_grid(name: str, grid: Grid, unit: str, options: ReadOptions) -> FileTable:
    """Make the table without its titles and totals, or raise a `Problem` if it is unclear."""
    if not grid:
        raise Problem(f"{name} is empty. It needs a header, such as a column named 'label'.")
    start = header_number(grid, options)
    if start and start not in grid:
        raise Problem(f"{name}, {unit} {start}, is empty, so it cannot be the --header-row.")
    header = grid[start] if start else [""] * max(map(len, grid.values()))
    check_size(name, rows=len(grid) - bool(start), columns=len(header))
    # Files that were joined end to end repeat their header.
    body = {
        number: row if len(row) == len(header) else _fitted(row, len(header), name, unit, number)
        for number, row in grid.items()
        if number > start and (row != header or len(header) == 1)
    }
    notes = []
    if titles := sum(number < start for number in grid):
        notes.append(f"Left out {counted(titles, unit)} above the header on {unit} {start}.")
    if body and _is_total(body[last := max(body)]):
        del body[last]
        notes.append(f"Left out the totals on {unit} {last}.")
    cells = pd.DataFrame(list(body.values()), list(body), range(len(header)), dtype=object)
    kept = [
        at for at, cell in enumerate(header) if is_filled(cell) or any(map(is_filled, cells[at]))
    ]
    headers = [as_text(header[at]) for at in kept]
    names = [
        unguarded(text).strip() or f"column {at + 1}"
        for at, text in zip(kept, headers, strict=True)
    ]
    if twice := [key for key, count in Counter(map(name_key, names)).items() if count > 1]:
        raise Problem(f"{name} has two columns named {quoted(twice[0])}. Rename one.")
    cells = cells[kept].set_axis(names, axis="columns")
    if options.header_row is None and not known_names(header, options) and _is_data(cells):
        raise Problem(
            f"{name}, {unit} {start}, looks like data and not like a header: {listed(headers, 4)}. "
            f"Add --header-row 0 if there is no header, or --header-row {start} if this is it."
        )
    if _starts_with_units(cells):
        raise Problem(
            f"{name}, {unit} {cells.index[0]}, looks like a second header, with units. "
            "Delete it, or move the units into the names."
        )
    return FileTable(name, cells, headers if start else names, unit, tuple(notes))


def _fitted(row: Sequence[Any], width: int, name: str, unit: str, number: int) -> list[Any]:
    if any(map(is_filled, row[width:])):
        raise Problem(
            f"{name}, {unit} {number}, has {len(row)} cells, but the header has {width}. Put "
            "quotes around a cell that holds the separator, or set --separator or --header-row."
        )
    return [*row[:width], *[""] * (width - len(row))]


def _is_total(row: Sequence[Any]) -> bool:
    first, *others = (as_text(cell).strip() for cell in row if is_filled(cell))
    is_named = _TOTAL.fullmatch(first.casefold())
    return bool(is_named and others and all(map(_NUMBER.fullmatch, others)))


def _starts_with_units(cells: pd.DataFrame) -> bool:
    """Whether the first row has only words, and has them only above numbers."""
    columns = [[as_text(cell).strip() for cell in values] for _, values in cells[:10].items()]
    words = [
        (first, [cell for cell in below if cell])
        for first, *below in (columns if len(cells) > 2 and len(columns) > 1 else [])
        if first.casefold() not in BLANKS
    ]
    return bool(words) and all(
        _UNIT.fullmatch(first) and below and all(map(_NUMBER.fullmatch, below))
        for first, below in words
    )


def _is_data(cells: pd.DataFrame) -> bool:
    """Whether what was taken for the header looks like one more row."""
    names = list(cells)
    if names == [str(at) for at in range(len(names))]:
        return False
    if len(names) == 1 and len(names[0].split()) > _MOST_WORDS_IN_LONE_HEADER:
        return True
    numbers = sum(bool(_NUMBER.fullmatch(name)) for name in names)
    return 2 * numbers >= len(names) or any(name in cells[name].to_numpy() for name in names)
