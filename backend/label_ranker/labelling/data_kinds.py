"""The table of kinds of data: which tags show each, and how its values become features.

Most kinds are read as text, which the pipeline sorts into free text, numbers and categories. A
kind whose values name files has a `file_encoder`. To add one, write a module of that name in
`features`, with a class `Encoders` as `features.encoding` describes, and list the kind here.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser

from label_ranker.base.storable import storable

# What is read of a page at most. The parser's time grows with the square of the nesting.
_MOST_HTML, _MOST_HTML_TAGS = 500_000, 10_000
_LONGEST_FILE_NAME = 500  # By judgement, more of an address tells nothing.
# HTML copies each of these that is left open into every later paragraph. It copies no span.
_FORMATTING = re.compile(
    r"(</?)(?:a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)(?=[\s/>])", re.IGNORECASE
)


@dataclass(frozen=True, eq=False)
class DataKind:
    """One kind of data. Its `name` is shown to users, and stored with the learning curve."""

    name: str
    tags: tuple[str, ...]  # In lower case.
    tidy: Callable[[str], str] = field(default=str, repr=False)  # From a value to what people read.
    may_be_url: bool = False  # Its tags take `valueType="url"`.
    file_encoder: str = ""


def _without_markup(html: str) -> str:
    start = "<".join(html[:_MOST_HTML].split("<")[: _MOST_HTML_TAGS + 1])
    page = LexborHTMLParser(_FORMATTING.sub(r"\1span", storable(start)))
    page.strip_tags(["script", "style", "template"])
    return " ".join(page.text(separator=" ").split())


def _without_query(address: str) -> str:
    return address.partition("?")[0][:_LONGEST_FILE_NAME]


TEXT = DataKind("text", ("text", "header", "markdown"), may_be_url=True)
HTML = DataKind("HTML", ("hypertext",), _without_markup, may_be_url=True)
DIALOGUE = DataKind("dialogue", ("paragraphs",), may_be_url=True)
ITEMS = DataKind("list", ("list", "choices", "choice", "taxonomy", "chat"), _without_markup)
TABLE = DataKind("table", ("table",))
IMAGE = DataKind("image", ("image",), file_encoder="images")
VECTOR = DataKind("vector", ())  # No tag shows one; the option `embedding_field` names it.
# Files that have no encoder, of which we read only the address.
OPAQUE = DataKind("media", ("audio", "audioplus", "video", "pdf", "timeseries"), _without_query)

DATA_KINDS = [TEXT, HTML, DIALOGUE, ITEMS, TABLE, IMAGE, VECTOR, OPAQUE]


def kind_shown_by(tag: str) -> DataKind | None:
    """Find the first kind in the table that has this tag."""
    return next((kind for kind in DATA_KINDS if tag in kind.tags), None)
