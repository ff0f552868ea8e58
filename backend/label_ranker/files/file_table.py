"""A file's rows, whatever its format."""

import json
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from label_ranker.errors import Problem
from label_ranker.files.formulas import unguarded

MOST_BYTES = 500_000_000
MOST_ROWS = 1_000_000
_MOST_COLUMNS = 10_000
_MOST_CELLS = 25_000_000
_LONGEST_QUOTE = 60


@dataclass(frozen=True)
class FileTable:
    """`cells` holds the values as saved, indexed by the number of each line, row or item.

    Its columns have tidy, distinct names, and `headers` has them as saved. A JSON file also
    keeps its `records`. In a Label Studio export, `questions` are the columns that hold answers
    and `bookkeeping` those that Label Studio added.
    """

    name: str
    cells: pd.DataFrame
    headers: list[str]
    unit: str
    notes: tuple[str, ...] = ()
    records: list[dict[str, Any]] | None = None
    records_are_tasks: bool = False
    questions: tuple[str, ...] = ()
    bookkeeping: tuple[str, ...] = ()

    @cached_property
    def text(self) -> pd.DataFrame:
        """The cells as trimmed strings."""
        columns = {name: _tidy(values.tolist()) for name, values in self.cells.items()}
        return pd.DataFrame(columns, index=self.cells.index, dtype=object)

    def place(self, number: int) -> str:
        return f"{self.name}, {self.unit} {number}"


def as_text(value: Any) -> str:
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
    """What stays the same when people type a name again."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def find_name(wanted: str, names: Iterable[str], kind: str, file_name: str) -> str:
    """The one of `names` that a user means."""
    names = list(names)
    alike = [name for name in names if name_key(name) == name_key(wanted)]
    if not alike:
        raise Problem(
            f"{file_name} has no {kind} named {wanted!r}. Its {kind}s are {listed(names, 100)}."
        )
    return wanted if wanted in alike else alike[0]


def quoted(text: str) -> str:
    """Users' text for a message: short, and unable to drive a terminal."""
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "...")


def listed(names: Iterable[str], most: int = 8) -> str:
    names = list(names)
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(quoted, names[:most])) + rest


def check_size(
    file_name: str, *, size: int = 0, rows: int = 0, columns: int = 0, cells: int = 0
) -> None:
    for count, most, what in [
        (size, MOST_BYTES, "bytes once unpacked"),
        (rows, MOST_ROWS, "rows"),
        (columns, _MOST_COLUMNS, "columns"),
        (max(cells, rows * columns), _MOST_CELLS, "cells"),
    ]:
        if count > most:
            raise Problem(f"{file_name} has more than {most:,} {what}. Use a part of it.")
