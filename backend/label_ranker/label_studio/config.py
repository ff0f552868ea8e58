"""Reads a labelling config: which question is asked, and which task data is shown."""

import re
from dataclasses import dataclass
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from label_ranker.errors import Problem

MAX_TEXT_LENGTH = 10_000
_READABLE_TAGS = {"text", "table", "header"}
_VARIABLE = re.compile(r"\$(\w+(?:\.\w+)*)")


class UnsupportedConfig(Problem):
    """The project is of a kind that we cannot rank."""


@dataclass(frozen=True)
class LabellingConfig:
    """A single-choice question, and the names of the data fields shown with it."""

    question: str
    fields: tuple[str, ...]

    def label(self, result: Any) -> str | None:
        """The class that an annotation's result chooses, or None if it chooses none."""
        for region in result if isinstance(result, list) else []:
            match region:
                case {"from_name": self.question, "value": {"choices": [str() | int() as choice]}}:
                    return str(choice)
                case {"from_name": self.question, "value": {"choices": [list() as nested]}}:
                    return " > ".join(map(str, nested))
        return None

    def values(self, data: dict[str, Any]) -> dict[str, str]:
        """The shown values of a task as text, one entry a field or table cell; blanks left out."""
        values: dict[str, str] = {}
        for field in self.fields:
            values |= _flatten(field, _look_up(data, field))
        return values

    def missing_fields(self, data: dict[str, Any]) -> list[str]:
        return [field for field in self.fields if not _flatten(field, _look_up(data, field))]


def read_config(xml: str) -> LabellingConfig:
    """Find the first single-choice question and the fields that we can read."""
    try:
        tags = list(fromstring(xml.strip()).iter())
    except (ParseError, DefusedXmlException):
        raise UnsupportedConfig(
            "The labelling config is not plain, well-formed XML. "
            "Set one under Settings > Labeling Interface."
        ) from None
    questions = [tag for tag in tags if _is_single_choice(tag)]
    if not questions:
        raise UnsupportedConfig(
            "The labelling config is not supported: it needs a single-choice Choices question "
            "with fixed options, asked about the whole task."
        )
    readable = [
        tag
        for tag in tags
        if tag.tag.lower() in _READABLE_TAGS and _attribute(tag, "valuetype") != "url"
    ]
    fields = [field for tag in readable for field in _VARIABLE.findall(tag.get("value", ""))]
    # Ranking an image by the heading above it would look as if it worked.
    subjects = {name.strip() for name in _attribute(questions[0], "toname").split(",")}
    if not fields or not subjects <= {_attribute(tag, "name") for tag in readable}:
        raise UnsupportedConfig(
            "The labelling config is not supported: its question must be about a Text or Table "
            "tag, with the data in the task itself and not as a URL."
        )
    return LabellingConfig(questions[0].get("name", ""), tuple(dict.fromkeys(fields)))


def _is_single_choice(tag: Element) -> bool:
    return (
        tag.tag.lower() == "choices"
        and _attribute(tag, "choice") != "multiple"
        and "true" not in (_attribute(tag, "perregion"), _attribute(tag, "peritem"))
        and not _attribute(tag, "value").startswith("$")
    )


def _attribute(tag: Element, name: str) -> str:
    # Label Studio's editor ignores the case of attribute names.
    return next((value.lower() for key, value in tag.items() if key.lower() == name), "")


def _look_up(data: dict[str, Any], field: str) -> Any:
    if field in data:
        return data[field]
    value: Any = data
    for step in field.split("."):
        value = value.get(step) if isinstance(value, dict) else None
    return value


def _flatten(name: str, value: Any) -> dict[str, str]:
    if isinstance(value, dict | list):
        cells = value.items() if isinstance(value, dict) else enumerate(value)
        return {
            column: text
            for key, cell in cells
            for column, text in _flatten(f"{name}.{key}", cell).items()
        }
    text = "" if value is None else str(value).strip()[:MAX_TEXT_LENGTH]
    # JSON can carry half of a surrogate pair, which no encoder or database accepts.
    return {name: text.encode(errors="replace").decode()} if text else {}
