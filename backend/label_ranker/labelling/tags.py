"""A labelling config's XML as plain tags. Label Studio's editor ignores the case of names."""

from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from label_ranker.errors import Problem

_DEEPEST = 100


class UnsupportedConfig(Problem):
    """The project has nothing that we can rank."""


@dataclass(frozen=True)
class Tag:
    kind: str  # In lower case, as are the attributes' names.
    spelling: str
    attributes: dict[str, str]
    children: list["Tag"]

    def __getitem__(self, name: str) -> str:
        return self.attributes.get(name, "")

    def has(self, name: str, value: str = "true") -> bool:
        return self[name].lower() == value

    def walk(self, *above: "Tag") -> Iterator[tuple["Tag", ...]]:
        """Each tag from here down, after the tags around it."""
        yield *above, self
        for child in self.children:
            yield from child.walk(*above, self)


def read_tags(xml: str) -> Tag:
    try:
        return _tag(fromstring(xml.strip()), depth=0)
    except (ParseError, DefusedXmlException):
        raise UnsupportedConfig(
            "The labelling config is not plain, well-formed XML. "
            "Set one under Settings > Labeling Interface."
        ) from None


def _tag(element: Element, depth: int) -> Tag:
    if depth > _DEEPEST:
        raise UnsupportedConfig(f"The labelling config nests tags more than {_DEEPEST} deep.")
    attributes = {name.lower(): value for name, value in element.items()}
    # A Header or Text may hold its value between its tags.
    attributes.setdefault("value", (element.text or "").strip())
    children = [_tag(child, depth + 1) for child in element]
    return Tag(element.tag.lower(), element.tag, attributes, children)
