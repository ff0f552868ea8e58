"""Refuses a text file that is past a limit, by counting in a stream before it is loaded.

Loaded, a file takes several times its size in memory. The counts here are lower bounds, and
the readers check again exactly.
"""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import TextIO

from label_ranker.files.file_table import check_size
from label_ranker.files.header import SAMPLE_ROWS

_PIECE = 1_000_000  # Characters read at a time. This bounds only the memory.
_ESCAPE = re.compile(r"\\.", re.DOTALL)
_BRACKET = re.compile(r"([\[\]{}])")


def check_delimited_size(name: str, file: TextIO, separator: str, columns: int) -> None:
    """Raise a `Problem` as soon as a CSV or TSV file proves to be too large."""
    check_size(name, columns=columns)
    # An unclosed quote would make one cell of the rest. The reader names its line.
    csv.field_size_limit(10 * _PIECE)
    lines = _within_size(name, iter(partial(file.readline, 10 * _PIECE), ""))
    filled = (row for row in csv.reader(lines, delimiter=separator) if any(map(str.strip, row)))
    with suppress(csv.Error):
        for count, _ in enumerate(filled):
            if count % 100 == 0:
                check_size(name, rows=count - SAMPLE_ROWS, columns=columns)


def check_json_size(name: str, file: TextIO) -> None:
    """Raise a `Problem` as soon as a JSON file proves to be too large."""
    outline = _JsonOutline()
    for marks in _outside_strings(_within_size(name, iter(partial(file.read, _PIECE), ""))):
        outline.read(marks)
        outline.check(name)


def _within_size(name: str, pieces: Iterable[str]) -> Iterator[str]:
    size, checked = 0, 0
    for piece in pieces:
        size += len(piece)
        if size - checked >= _PIECE:
            check_size(name, size=(checked := size))
        yield piece


def _outside_strings(pieces: Iterable[str]) -> Iterator[str]:
    """Yield each piece of JSON with a lone quote in the place of each string."""
    is_in_string, half_escape = False, ""
    for piece in pieces:
        plain = _ESCAPE.sub("", half_escape + piece)
        half_escape = "\\" if plain.endswith("\\") else ""
        parts = plain.split('"')
        yield '"'.join(parts[is_in_string::2])
        is_in_string ^= len(parts) % 2 == 0


class _JsonOutline:
    """Counts the documents of a JSON file, and the commas of its two outermost levels."""

    def __init__(self) -> None:
        self._depth = 0
        self._documents = 0
        self._is_list = False
        self._in_latest = {1: 0, 2: 0}  # By depth, in the list or object that was opened last.
        self._in_all = {1: 0, 2: 0}

    def read(self, marks: str) -> None:
        for part in filter(None, _BRACKET.split(marks)):
            if part in ("[", "{"):
                if self._depth == 0:
                    self._documents, self._is_list = self._documents + 1, part == "["
                self._depth += 1
                if self._depth in self._in_latest:
                    self._in_latest[self._depth] = 0
            elif part in ("]", "}"):
                self._depth -= 1
            elif self._depth == 0:
                self._documents += part.count('"')
            elif self._depth in self._in_latest:
                commas = part.count(",")
                self._in_latest[self._depth] += commas
                self._in_all[self._depth] += commas

    def check(self, name: str) -> None:
        outer, inner = self._in_latest.values()
        if self._documents > 1:  # JSON Lines
            rows, columns, cells = self._documents, outer, self._in_all[1]
        elif self._is_list:
            rows, columns, cells = outer, inner, self._in_all[2]
        else:  # An object of tasks, of columns, or around a list.
            rows, columns, cells = max(outer, inner), 0, self._in_all[2]
        check_size(name, columns=columns)
        check_size(name, rows=rows, cells=cells)
