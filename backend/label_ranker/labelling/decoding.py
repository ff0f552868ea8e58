"""Undoes what a tag says of its value's form, as the editor does: base64 and CSV."""

import csv
import io
from base64 import b64decode
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

# The character set that each `encoding` decodes to. Plain base64 makes a character of each byte.
CHARACTER_SETS = {"base64": "latin-1", "base64unicode": "utf-8"}
_SEPARATORS = ",\t|;"
_LONGEST_CELL = 500_000_000  # In effect no limit, where Python's own is 131,072 characters.


def from_base64(value: Any, character_set: str) -> str:
    """Decode a value, or give '' if it is not base64, as the editor then shows nothing."""
    letters = "".join(value.split()) if isinstance(value, str) else ""
    try:
        return b64decode(letters + "=" * (-len(letters) % 4), validate=True).decode(character_set)
    except ValueError:
        return ""


def type_and_options(written: str) -> tuple[str, dict[str, str]]:
    """Split "csv|headless|column=2". Whichever mark follows the type sets off the options."""
    mark = next((letter for letter in written if not letter.isalnum()), "|")
    kind, *options = written.split(mark)
    return kind, dict(option.partition("=")[::2] for option in options)


@dataclass(frozen=True)
class Csv:
    """How a `resolver`, or a table's `valueType`, says to read CSV."""

    separator: str = ""
    has_header: bool = True
    column: str = ""

    @classmethod
    def named_in(cls, written: str) -> Csv | None:
        """Read an attribute such as "csv|separator=;", or give None if it names another type."""
        kind, options = type_and_options(written)
        separator, column = options.get("separator", ""), options.get("column", "")
        return cls(separator, "headless" not in options, column) if kind == "csv" else None

    def records(self, text: str) -> Iterator[dict[str, str]]:
        """Yield each row by its columns' names, which without a header are their numbers."""
        rows = _rows(text, self.separator or _likely_separator(text))
        names = next(rows, []) if self.has_header else None
        for row in rows:
            yield dict(zip(names or map(str, range(len(row))), row, strict=False))

    def cell(self, text: str) -> str:
        """Give the first row's cell in the column of that name or number, or else its first."""
        record = next(self.records(text), {})
        numbered = {str(number): cell for number, cell in enumerate(record.values())}
        return (numbered | record).get(self.column, numbered.get("0", ""))


def _likely_separator(text: str) -> str:
    """Find the first separator that splits the first two rows into equally many cells."""
    for separator in _SEPARATORS:
        widths = set(map(len, islice(_rows(text, separator), 2)))
        if len(widths) == 1 and min(widths) > 1:
            return separator
    return ","


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    csv.field_size_limit(_LONGEST_CELL)
    # Python's reader takes a separator of one letter, and the editor's a longer one too.
    unit_mark = "\x1f"
    rows = csv.reader(io.StringIO(text.replace(separator, unit_mark), ""), delimiter=unit_mark)
    return ([cell.replace(unit_mark, separator) for cell in row] for row in rows if row)
