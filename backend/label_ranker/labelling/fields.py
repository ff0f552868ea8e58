"""The task data that a config shows, and what we keep of each kind."""

import json
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from label_ranker.labelling.tags import Tag
from label_ranker.storable import storable

MAX_TEXT_LENGTH = 10_000
_MOST_HTML = 500_000
# The HTML parser's time grows with the square of the nesting.
_MOST_HTML_TAGS = 10_000
_MOST_IMAGES = 8
_MOST_ITEMS = 2_000
_MOST_CELLS = 10_000
_DEEPEST_CELL = 32
_LONGEST_COLUMN = 1_000
# "$5" is a price.
_VARIABLE = re.compile(r"\$((?!\d)\w+(?:\.\w+|\[\d+\])*)")
_NOT_SHOWN = {"id", "style"}
# HTML copies each of these that is left open into every later paragraph. It copies no span.
_FORMATTING = re.compile(
    r"(</?)(?:a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)(?=[\s/>])", re.IGNORECASE
)


class Kind(StrEnum):
    TEXT = "text"
    TABLE = "table"
    HTML = "HTML"
    DIALOGUE = "dialogue"
    ITEMS = "list"
    IMAGE = "image"
    VECTOR = "vector"
    # Audio, video, PDF and time series, of which we read only the address.
    OPAQUE = "media"


_KINDS = {
    **dict.fromkeys(["text", "header", "markdown"], Kind.TEXT),
    **dict.fromkeys(["list", "choices", "choice", "taxonomy", "chat"], Kind.ITEMS),
    **dict.fromkeys(["audio", "audioplus", "video", "pdf", "timeseries"], Kind.OPAQUE),
    "table": Kind.TABLE,
    "hypertext": Kind.HTML,
    "paragraphs": Kind.DIALOGUE,
    "image": Kind.IMAGE,
}


@dataclass(frozen=True)
class Field:
    name: str
    kind: Kind
    is_url: bool = False  # The task holds the address of the text, and not the text.
    text_key: str = "text"

    def look_up(self, data: dict[str, Any]) -> Any:
        if self.name in data:
            return data[self.name]
        value: Any = data
        for step in re.findall(r"\w+", self.name):
            if isinstance(value, list) and step.isdecimal() and len(step) < 10:
                value = next(iter(value[int(step) :]), None)
            else:
                value = value.get(step) if isinstance(value, dict) else None
        return value

    def addresses(self, value: Any) -> list[str]:
        """Of the files that this value names."""
        texts = (storable(text).strip() for text in _strings(_parsed(value)))
        # Objects that a Repeater shows hold their captions too.
        is_object = isinstance(value, list) and any(isinstance(item, dict) for item in value)
        return [text for text in texts if text and ("/" in text or not is_object)][:_MOST_IMAGES]

    def cells(self, value: Any) -> dict[str, str]:
        """As text: one entry, or one for each cell of a table. Blanks are left out."""
        if self.kind == Kind.TEXT:
            return flatten(self.name, value)
        if self.kind == Kind.TABLE:
            return flatten(self.name, _parsed(value))
        value = _parsed(value) if self.kind != Kind.HTML else value
        if self.kind == Kind.DIALOGUE and isinstance(value, list):
            value = [turn.get(self.text_key) if isinstance(turn, dict) else turn for turn in value]
        text = "\n".join(_strings(value))
        if self.kind in (Kind.HTML, Kind.ITEMS):
            text = _without_markup(text)
        if self.kind == Kind.OPAQUE:
            text = text.partition("?")[0][:500]
        return flatten(self.name, text)


def fields_in(tag: Tag) -> Iterator[Field]:
    kind = _KINDS.get(tag.kind)
    if kind is None:
        return
    is_url = tag.has("valuetype", "url") and kind in (Kind.TEXT, Kind.HTML, Kind.DIALOGUE)
    if tag.kind == "choice" and not whole_variable(tag["value"]):
        return
    for name in _VARIABLE.findall(f"{tag['value']} {tag['valuelist']}"):
        yield Field(name, kind, is_url, tag["textkey"] or "text")


def whole_variable(value: str) -> str | None:
    found = _VARIABLE.fullmatch(value)
    return found[1] if found else None


def flatten(name: str, value: Any) -> dict[str, str]:
    return dict(islice(_cells(name, value, depth=0), _MOST_CELLS))


def _cells(name: str, value: Any, depth: int) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        for key, cell in islice(items, _MOST_ITEMS if depth < _DEEPEST_CELL else 0):
            yield from _cells(f"{name}.{key}"[:_LONGEST_COLUMN], cell, depth + 1)
    elif value is not None:
        text = storable(str(value).strip()[:MAX_TEXT_LENGTH])
        if text.strip():
            yield storable(name), unicodedata.normalize("NFC", text)


def _parsed(value: Any) -> Any:
    """A CSV import leaves lists and objects as JSON text."""
    if isinstance(value, str) and value.lstrip()[:1] in ("[", "{"):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def _strings(value: Any, depth: int = 0) -> Iterator[str]:
    if isinstance(value, dict):
        value = [item for key, item in value.items() if key not in _NOT_SHOWN]
    if isinstance(value, list):
        for item in value[: _MOST_ITEMS if depth < _DEEPEST_CELL else 0]:
            yield from _strings(item, depth + 1)
    elif value is not None:
        yield str(value)


def _without_markup(html: str) -> str:
    start = "<".join(html[:_MOST_HTML].split("<")[: _MOST_HTML_TAGS + 1])
    page = LexborHTMLParser(_FORMATTING.sub(r"\1span", storable(start)))
    page.strip_tags(["script", "style", "template"])
    return " ".join(page.text(separator=" ").split())
