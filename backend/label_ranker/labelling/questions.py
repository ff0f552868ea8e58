"""The questions that we learn from: each one's label from a result, and a result from a label.

A label is JSON: a class, a sorted list of classes, or a sorted list of [start, end, class].
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from label_ranker.base.storable import storable

Label = Any
Region = dict[str, Any]
# The label of a sub-question that was not answered, because its condition hid it.
NOT_ASKED = ""
PATH_MARK = " > "
_PLAIN = (str, int, float)
_LONGEST_CLASS = 10_000
# Offsets go into arrays of integers.
_LAST_OFFSET = 1_000_000_000


@dataclass(frozen=True)
class Condition:
    """A sub-question shows while `parent` has one of `values` (any, if empty), or has none."""

    parent: str
    values: tuple[str, ...]
    is_negated: bool


@dataclass(frozen=True)
class Question:
    """`options` gives, for each class, the value that results hold. It is empty if unknown."""

    kind: ClassVar[str]
    name: str
    to_name: str = ""
    is_multiple: bool = False
    options: Mapping[str, Any] = field(default_factory=dict, hash=False)
    # Results hold an option's alias, but those from before it had one hold its value.
    renamed: Mapping[str, str] = field(default_factory=dict, hash=False)
    conditions: tuple[Condition, ...] = ()

    @property
    def description(self) -> str:
        return f"{self.kind}, multiple" if self.is_multiple else self.kind

    @property
    def not_asked(self) -> Label:
        """The label of a task whose other answers hide this question."""
        return [] if self.is_multiple else NOT_ASKED

    def regions(self, result: Any) -> list[Region]:
        regions = result if isinstance(result, list) else []
        return [r for r in regions if isinstance(r, dict) and r.get("from_name") == self.name]

    def label(self, result: Any) -> Label | None:
        """None if the result gives this question no answer."""
        classes = sorted({name for value in self.values(result) for name in self._classes(value)})
        if self.is_multiple:
            return classes
        return classes[0] if len(classes) == 1 else None

    def classes(self, label: Label) -> list[str]:
        return list(label) if self.is_multiple else [label] * (label != NOT_ASKED)

    def text(self, label: Label) -> str:
        return ", ".join(self.classes(label)) or "(none)"

    def exported(self, label: Label) -> Any:
        return None if label == NOT_ASKED else label

    def from_exported(self, given: Any) -> Label | None:
        """The label that `exported` writes so, or None if this is not one."""
        names = given if self.is_multiple else [NOT_ASKED if given is None else given]
        if not isinstance(names, list) or not all(type(name) in _PLAIN for name in names):
            return None
        return sorted(set(map(str, names))) if self.is_multiple else str(names[0])

    def result(self, label: Label, shown: Mapping[str, str]) -> list[Region]:
        """Without the classes that the config no longer has."""
        chosen = [self._stored(name) for name in self.classes(label) if self._offers(name)]
        return [self._region({self.kind: chosen})] if chosen else []

    def values(self, result: Any) -> Iterator[dict[str, Any]]:
        """The `value` of each of this question's regions in a result."""
        return (r["value"] for r in self.regions(result) if isinstance(r.get("value"), dict))

    def _classes(self, value: dict[str, Any]) -> list[str]:
        chosen = value.get(self.kind)
        names = map(class_name, chosen if isinstance(chosen, list) else [])
        return [self.renamed.get(name, name) for name in names if name]

    def _offers(self, name: str) -> bool:
        return name in self.options or not self.options

    def _stored(self, name: str) -> Any:
        return self.options.get(name, name)

    def _region(self, value: dict[str, Any]) -> Region:
        return {"from_name": self.name, "to_name": self.to_name, "type": self.kind, "value": value}


@dataclass(frozen=True)
class Choices(Question):
    kind = "choices"


@dataclass(frozen=True)
class Taxonomy(Question):
    kind = "taxonomy"

    def _stored(self, name: str) -> Any:
        return self.options.get(name, name.split(PATH_MARK))


@dataclass(frozen=True)
class Rating(Question):
    kind = "rating"

    def exported(self, label: Label) -> Any:
        return None if label == NOT_ASKED else int(label)

    def result(self, label: Label, shown: Mapping[str, str]) -> list[Region]:
        return [self._region({"rating": int(label)})] if label in self.options else []

    def _classes(self, value: dict[str, Any]) -> list[str]:
        given = value.get("rating")
        stars = str(given).removesuffix(".0") if isinstance(given, _PLAIN) else ""
        return [str(int(stars))] if stars.isdecimal() and len(stars) < 4 and int(stars) else []


@dataclass(frozen=True)
class Spans(Question):
    """Offsets count the code points of the task's field `text_field`."""

    kind = "labels"
    text_field: str = ""

    @property
    def description(self) -> str:
        return "text spans"

    def label(self, result: Any) -> Label | None:
        spans = {
            (value["start"], value["end"], name)
            for value in self.values(result)
            if type(value.get("start")) is type(value.get("end")) is int
            and 0 <= value["start"] < value["end"] <= _LAST_OFFSET
            for name in self._classes(value)
        }
        return [list(span) for span in sorted(spans)]

    def classes(self, label: Label) -> list[str]:
        return [name for _, _, name in label]

    def text(self, label: Label) -> str:
        return ", ".join(f"{name} {start}-{end}" for start, end, name in label) or "(none)"

    def exported(self, label: Label) -> Any:
        return [{"start": start, "end": end, "label": name} for start, end, name in label]

    def from_exported(self, given: Any) -> Label | None:
        if not isinstance(given, list) or not all(isinstance(span, dict) for span in given):
            return None
        label = self.label([self._region(span | {"labels": [span.get("label")]}) for span in given])
        return label if label is not None and len(label) == len(given) else None

    def result(self, label: Label, shown: Mapping[str, str]) -> list[Region]:
        text = shown.get(self.text_field, "")
        return [
            self._region({"start": start, "end": end, "text": text[start:end], "labels": [name]})
            | {"id": f"{self.name}-{place}"}
            for place, (start, end, name) in enumerate(label)
            if self._offers(name)
        ]


def class_name(stored: Any) -> str:
    """A nested option is named by its whole path, as two parents may have a leaf of one name."""
    steps = stored if isinstance(stored, list) else [stored]
    name = PATH_MARK.join(str(step) for step in steps if isinstance(step, _PLAIN))
    return storable(name[:_LONGEST_CLASS])
