"""The task data that a config shows, and what we keep of each kind."""

import json
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from label_ranker.base.storable import storable
from label_ranker.labelling.data_kinds import HTML, TABLE, TEXT, DataKind
from label_ranker.labelling.decoding import Csv, from_base64
from label_ranker.labelling.variables import MOST_ITEMS, Loop, repeated_values, value_at

# What is kept of a field at most. Set by judgement, to bound one task's time and room.
MAX_TEXT_LENGTH = 10_000
_MOST_FILES = 8
_MOST_CELLS = 10_000
_DEEPEST_CELL = 32
_LONGEST_COLUMN = 1_000
_MOST_NUMBERS = 20_000  # Of a vector: well above the length of common embeddings.
_LARGEST = 1e15  # Sums of squares of smaller numbers stay finite in float32.
_NUMBER_SEPARATORS = re.compile(r"[\s,;\[\](){}]+")


@dataclass(frozen=True)
class Field:
    """A value in each task's data that the config shows, and how the editor reads it."""

    name: str
    kind: DataKind
    is_url: bool = False  # The task holds the address of the text, and not the text.
    keys: tuple[str, ...] = ()  # Those that are shown of each object in the value.
    path: str = ""  # Where the value is, unless the name says so.
    loops: tuple[Loop, ...] = ()
    is_optional: bool = False  # It may be a price in a sentence, such as "$5off".
    character_set: str = ""  # The text is base64 of this.
    csv: Csv | None = None  # A table's form, or the cell of the file that holds the text.
    is_cell_url: bool = False  # That cell in turn holds the address of the text.

    def look_up(self, data: dict[str, Any]) -> Any:
        """Give the field's decoded value in a task. In a Repeater it is a list of each copy's."""
        path = self.path or self.name
        values = repeated_values(path, self.loops, data) if self.loops else [value_at(path, data)]
        if all(value is None for value in values):
            return None
        values = values if self.is_url else list(map(self._decoded, values))
        return values if self.loops else values[0]

    def addresses(self, value: Any) -> list[str]:
        """List the addresses of the files that a value names."""
        texts = (storable(text).strip() for text in self._texts(parsed(value)))
        return list(islice(filter(None, texts), _MOST_FILES))

    def cells(self, value: Any) -> dict[str, str]:
        """Write a value as text: one entry, or one for each cell of a table, but no blanks."""
        if self.kind == TABLE:
            return flatten(self.name, parsed(value))
        if self.kind == TEXT:
            # The editor shows nothing of an object's content.
            is_nested = isinstance(value, dict | list)
            return flatten(self.name, list(self._texts(value)) if is_nested else value)
        text = "\n".join(self._texts(value if self.kind == HTML else parsed(value)))
        return flatten(self.name, self.kind.tidy(text))

    def cells_of_file(self, text: str) -> dict[str, str]:
        """Give the `cells` for the text of the file that the field names."""
        if self.kind != TABLE and self.csv and not self.is_cell_url:
            text = self.csv.cell(text)
        value = self._decoded(text)
        # Spans count a text's characters, so none may be trimmed or merged.
        return {self.name: value[:MAX_TEXT_LENGTH]} if self.kind == TEXT else self.cells(value)

    def _decoded(self, value: Any) -> Any:
        if self.kind == TABLE and self.csv and isinstance(value, str):
            return list(islice(self.csv.records(value), MOST_ITEMS))
        return from_base64(value, self.character_set) if self.character_set else value

    def _texts(self, value: Any, depth: int = 0) -> Iterator[str]:
        if isinstance(value, dict):
            value = self._shown_parts(value)
        if isinstance(value, list):
            for item in value[: MOST_ITEMS if depth < _DEEPEST_CELL else 0]:
                yield from self._texts(item, depth + 1)
        elif value is not None:
            yield str(value)

    def _shown_parts(self, item: dict[str, Any]) -> list[Any]:
        # An option's HTML is shown in the place of its value.
        replaced = "value" if "html" in self.keys and item.get("html") else None
        return [item.get(key) for key in self.keys if key != replaced]


def flatten(name: str, value: Any) -> dict[str, str]:
    """Give each plain value inside `value` as tidy text, under a name such as "item.age"."""
    return dict(islice(_cells(name, value, depth=0), _MOST_CELLS))


def _cells(name: str, value: Any, depth: int) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        for key, cell in islice(items, MOST_ITEMS if depth < _DEEPEST_CELL else 0):
            yield from _cells(f"{name}.{key}"[:_LONGEST_COLUMN], cell, depth + 1)
    elif value is not None:
        text = storable(str(value).strip()[:MAX_TEXT_LENGTH])
        if text.strip():
            yield storable(name), unicodedata.normalize("NFC", text)


def parsed(value: Any) -> Any:
    """Parse a list or object that a CSV import has left as JSON text. Other values stay."""
    if isinstance(value, str) and value.lstrip()[:1] in ("[", "{"):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def vector_bytes(value: Any) -> bytes:
    """Give a vector of finite numbers, or its text, as float32. Anything else gives b""."""
    # Imported here, as the commands that only read the store must start quickly.
    import numpy as np

    if isinstance(value, str):
        value = [part for part in _NUMBER_SEPARATORS.split(value[: 40 * _MOST_NUMBERS]) if part]
    try:
        numbers = np.array(value, np.float64).squeeze()
    except ValueError, TypeError, OverflowError:
        return b""
    if numbers.ndim != 1 or len(numbers) > _MOST_NUMBERS or not (abs(numbers) < _LARGEST).all():
        return b""
    return numbers.astype(np.float32).tobytes()
