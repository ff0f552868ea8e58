"""Reads CSV and TSV."""

import csv
import re
import sys
from contextlib import suppress
from dataclasses import replace
from typing import Any

from label_ranker.errors import Problem
from label_ranker.files.file_table import MOST_BYTES, MOST_ROWS, FileTable
from label_ranker.files.header import SAMPLE_ROWS, Grid, header_number, known_names, table_from_grid
from label_ranker.files.read_options import ReadOptions

_SEPARATORS = ",\t;|"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[\r\n]')
# Not a StringIO, which would copy the text at four bytes a letter.
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]+")
SAMPLE_CHARACTERS = 1_000_000  # Of a file's start, ample to find its separator and header.


def separator_and_header(name: str, text: str, options: ReadOptions) -> tuple[str, list[str]]:
    """Find the separator and the header from the start of the text."""
    csv.field_size_limit(MOST_BYTES)
    start, options = _without_hint(text[:SAMPLE_CHARACTERS], options)
    samples = {
        separator: _grid(name, start, SAMPLE_ROWS, delimiter=separator)
        for separator in options.separator or _SEPARATORS
    }
    separator = max(samples, key=lambda separator: _fit(samples[separator], options))
    return separator, _header(samples[separator], options)


def read_delimited(name: str, text: str, options: ReadOptions) -> FileTable:
    """Read the text of a CSV or TSV file as a table."""
    separator, header = separator_and_header(name, text, options)
    text, options = _without_hint(text, options)
    is_spaced = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
    most = MOST_ROWS + SAMPLE_ROWS
    try:
        grid = _grid(name, text, most, delimiter=separator, skipinitialspace=is_spaced, strict=True)
    except Problem:
        # Many programs write TSV with no quoting, so that a quote is a letter like any other.
        with suppress(Problem):
            grid = _grid(name, text, most, delimiter="\t", quoting=csv.QUOTE_NONE)
            if separator == "\t" and len(set(map(len, grid.values()))) == 1:
                return table_from_grid(name, grid, "line", options)
        raise
    return table_from_grid(name, grid, "line", options)


def _without_hint(text: str, options: ReadOptions) -> tuple[str, ReadOptions]:
    """Take off a first line in which Excel names the separator, and add that to the options."""
    if hint := _EXCEL_HINT.match(text):
        return text[hint.end() - 1 :], replace(options, separator=options.separator or hint[1])
    return text, options


def _grid(name: str, text: str, most_rows: int, **dialect: Any) -> Grid:
    reader = csv.reader((line[0] for line in _LINE.finditer(text)), **dialect)
    grid: Grid = {}
    line = 1
    try:
        for row in reader:
            if any(map(str.strip, row)):
                # Most cells repeat. Sharing them saves memory, and time in every later step.
                grid[line] = tuple(map(sys.intern, row))
                if len(grid) == most_rows:
                    break
            line = reader.line_num + 1
    except csv.Error:
        raise Problem(
            f"{name}, line {line}, has a quote that is not closed where its cell ends. "
            'Inside a quoted cell, write a quote twice ("").'
        ) from None
    return grid


def _header(sample: Grid, options: ReadOptions) -> list[str]:
    if not sample:
        return []
    return list(sample.get(header_number(sample, options), next(iter(sample.values()))))


def _fit(sample: Grid, options: ReadOptions) -> tuple[int, bool, float, int]:
    """Rate how well a separator splits the first rows: known names, then rows of one width."""
    header = _header(sample, options)
    alike = sum(len(row) == len(header) for row in sample.values()) / max(len(sample), 1)
    is_first = header == next(iter(sample.values()), None)
    splits = len(header) > 1 and (is_first or alike > 0.5)
    return len(known_names(header, options)), splits, alike, len(header)
