"""A labelling config's XML as plain tags. Label Studio's editor ignores the case of names."""

from collections.abc import Iterator
from dataclasses import dataclass
from xml.parsers import expat

from label_ranker.errors import Problem

LONGEST_CONFIG = 10_000_000  # These three bound the time to read a config, far above any real one.
MOST_TAGS = 200_000
DEEPEST_TAG = 100


class UnsupportedConfig(Problem):
    """The project has nothing that we can rank."""


@dataclass(frozen=True, slots=True)
class Tag:
    """One XML element. `tag[name]` gives an attribute, or '' if it has none."""

    kind: str  # In lower case, as are the attributes' names.
    spelling: str
    attributes: dict[str, str]
    children: list[Tag]

    def __getitem__(self, name: str) -> str:
        return self.attributes.get(name, "")

    @property
    def template(self) -> str:
        """What the tag shows, with its `$variables` still in it."""
        inner = self["html text"]
        return (inner if "$" in inner else f"{self['value']} {self['valuelist']}").strip()

    @property
    def stored(self) -> str:
        """What results hold for this option."""
        return self["alias"] or self["value"]

    def has(self, name: str, value: str = "true") -> bool:
        """Tell whether an attribute has this value, in any case."""
        return self[name].lower() == value

    def walk(self) -> Iterator[tuple[Tag, ...]]:
        """Yield each tag from here down, after the tags around it."""
        waiting: list[tuple[Tag, ...]] = [(self,)]
        while waiting:
            path = waiting.pop()
            yield path
            waiting += [(*path, child) for child in reversed(path[-1].children)]


def check_limit(count: int, most: int, things: str) -> None:
    """Refuse a config that has more than `most` of these things."""
    if count > most:
        raise UnsupportedConfig(f"The labelling config has more than {most:,} {things}.")


def read_tags(xml: str) -> Tag:
    """Parse a config's XML to its outermost tag, or raise `UnsupportedConfig`."""
    check_limit(len(xml), LONGEST_CONFIG, "characters")
    check_limit(xml.count("<") - xml.count("</"), MOST_TAGS, "tags")
    # Not ElementTree, which copies a namespace's address into the name of every tag in it.
    parser, builder = expat.ParserCreate(), _Builder()
    parser.StartDoctypeDeclHandler = _refuse_doctype
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler, parser.buffer_text = builder.text, True
    try:
        parser.Parse(xml.strip(), True)
    except expat.ExpatError, UnicodeEncodeError:
        raise UnsupportedConfig(
            "The labelling config is not plain, well-formed XML. "
            "Set one under Settings > Labeling Interface."
        ) from None
    return builder.top.children[0]


def _refuse_doctype(*_declaration: object) -> None:
    """Refuse a DOCTYPE: only that can declare entities, or name a file to read."""
    raise UnsupportedConfig(
        "The labelling config must be plain, well-formed XML, with no DOCTYPE or entities."
    )


class _Builder:
    """Makes a tree of tags from the XML parser's events."""

    def __init__(self) -> None:
        self.top = Tag("", "", {}, [])
        self._open: list[tuple[Tag, list[str]]] = [(self.top, [])]
        self._hypertext: Tag | None = None  # The open one, whose content is HTML and not tags.
        self._html_texts: list[str] = []

    def start(self, name: str, attributes: dict[str, str]) -> None:
        if len(self._open) > DEEPEST_TAG:
            raise UnsupportedConfig(
                f"The labelling config nests tags more than {DEEPEST_TAG} deep."
            )
        tag = Tag(name.lower(), name, {key.lower(): text for key, text in attributes.items()}, [])
        self._open[-1][0].children.append(tag)
        self._open.append((tag, []))
        if tag.kind == "hypertext" and self._hypertext is None:
            self._hypertext, self._html_texts = tag, []

    def text(self, text: str) -> None:
        tag, texts = self._open[-1]
        if not tag.children:
            texts.append(text)
        if self._hypertext:
            self._html_texts.append(text)

    def end(self, _name: str) -> None:
        tag, texts = self._open.pop()
        # A Header or Text may hold its value between its tags.
        tag.attributes.setdefault("value", "".join(texts).strip())
        if tag is self._hypertext:
            tag.attributes["html text"] = " ".join(self._html_texts)
            self._hypertext = None
