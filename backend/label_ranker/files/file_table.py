"""A file's rows, whatever its format, and the helpers that all of its readers share."""

import json
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from label_ranker.errors import Problem
from label_ranker.files.formulas import unguarded

# The limits on a file, set by judgement so that it fits in an ordinary machine's memory.
MOST_BYTES = 500_000_000
MOST_ROWS = 1_000_000
_MOST_COLUMNS = 10_000
_MOST_CELLS = 25_000_000
_LONGEST_QUOTE = 60  # Characters of users' text in a message.

Record = dict[str, Any]  # One object of a JSON file.


@dataclass(frozen=True)
class FileTable:
    """A file's rows and columns, with what it takes to write them out as they came."""

    name: str
    cells: pd.DataFrame  # The values as saved, under tidy names, by the number of each `unit`.
    headers: list[str]  # The names as saved.
    unit: str  # What messages call a row: line, row or item.
    notes: tuple[str, ...] = ()
    records: list[Record] | None = None  # Only of a JSON file.
    # The rest describe an export from Label Studio.
    records_are_tasks: bool = False
    questions: tuple[str, ...] = ()  # The columns that hold labels.
    bookkeeping: tuple[str, ...] = ()  # The columns that Label Studio added.
    skipped: tuple[int, ...] = ()  # The rows that have a skip, which only a full export tells.

    @cached_property
    def text(self) -> pd.DataFrame:
        """The cells as trimmed strings."""
        columns = {name: _tidy(values.tolist()) for name, values in self.cells.items()}
        return pd.DataFrame(columns, index=self.cells.index, dtype=object)

    def place(self, number: int) -> str:
        """Name a row for a message, as in "data.csv, line 7"."""
        return f"{self.name}, {self.unit} {number}"


def of_records(name: str, records: dict[int, Record], rows: list[Record]) -> FileTable:
    """Make the table of a JSON file from its records by number, and the row for each."""
    names = list(dict.fromkeys(key for row in rows for key in row))
    check_size(name, rows=len(rows), columns=len(names))
    columns = {key: [row.get(key) for row in rows] for key in names}
    cells = pd.DataFrame(columns, index=list(records), dtype=object)
    return FileTable(name, cells, names, "item", records=list(records.values()))


def as_text(value: Any) -> str:
    """Write a cell as text: JSON for what is nested, and '' for None."""
    if isinstance(value, dict | list | bool):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else str(value)


def _tidy(values: list[Any]) -> list[str]:
    texts = [(value if type(value) is str else as_text(value)).strip() for value in values]
    whole = "".join(texts)
    if "'" in whole:
        texts = [unguarded(text).strip() if text[:1] == "'" else text for text in texts]
    if whole.isascii():
        return texts
    # JSON can carry half of a surrogate pair, which no encoder accepts.
    return [unicodedata.normalize("NFC", text.encode(errors="replace").decode()) for text in texts]


def name_key(name: str) -> str:
    """Reduce a name to what stays the same when people type it again."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def find_name(wanted: str, names: Iterable[str], kind: str, file_name: str) -> str:
    """Find the one of `names` that a user means, or raise a `Problem` that lists them."""
    names = list(names)
    alike = [name for name in names if name_key(name) == name_key(wanted)]
    if not alike:
        raise Problem(
            f"{file_name} has no {kind} named {wanted!r}. Its {kind}s are {listed(names, 100)}."
        )
    return wanted if wanted in alike else alike[0]


def quoted(text: str) -> str:
    """Quote users' text for a message: short, and unable to drive a terminal."""
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "...")


def listed(names: Iterable[str], most: int = 8) -> str:
    """Quote the first of these names for a message, and count the rest."""
    names = list(names)
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(quoted, names[:most])) + rest


def check_size(
    file_name: str, *, size: int = 0, rows: int = 0, columns: int = 0, cells: int = 0
) -> None:
    """Raise a `Problem` if any of these counts is past its limit."""
    for count, most, what in [
        (size, MOST_BYTES, "bytes once unpacked"),
        (rows, MOST_ROWS, "rows"),
        (columns, _MOST_COLUMNS, "columns"),
        (max(cells, rows * columns), _MOST_CELLS, "cells"),
    ]:
        if count > most:
            raise Problem(f"{file_name} has more than {most:,} {what}. Use a part of it.")
