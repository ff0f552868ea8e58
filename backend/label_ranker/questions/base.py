"""What every kind of question does. The defaults are for an answer that picks among classes.

A label is one task's answer to one question, as JSON: a class, or a sorted list of classes.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from label_ranker.base.storable import storable

if TYPE_CHECKING:
    from label_ranker.questions.models import QuestionModel
    from ranked_batch import Pool

Label = Any
Region = dict[str, Any]  # One entry of a result in Label Studio.
Words = Callable[[int, int], str | None]  # From a start and an end to the text between them.

# The label of a sub-question that was not answered, because its condition hid it.
NOT_ASKED = ""
PATH_MARK = " > "
PLAIN_TYPES = (str, int, float)
_LONGEST_CLASS = 10_000  # Longer names are cut. It is far above any real one.


@dataclass(frozen=True)
class Condition:
    """A sub-question shows while `parent` has one of `values` (any, if empty), or has none."""

    parent: str
    values: tuple[str, ...]
    is_negated: bool


class Control(NamedTuple):
    """A control tag in a labelling config, as a kind of question gets to see it."""

    attributes: Mapping[str, str]  # By their names in lower case.
    text_field: str  # The field of the `Text` tag that it is about, or ''.
    # Gives the fields that every `Question` has. With `as_paths=True`, nested options are paths.
    common: Callable[..., dict[str, Any]]


class Ballots(NamedTuple):
    """Turns a task's label into a vote for `ranked_batch.consensus`, and its finding back."""

    vote: Callable[[Label, int], Any]
    label: Callable[[Any, int], Label]


@dataclass(frozen=True)
class Question:
    """One control of a form. `options` gives, for each class, the value that results hold."""

    kind: ClassVar[str]  # Its tag in lower case, which is also the type of its results.
    title: ClassVar[str]  # What messages call it.
    has_classes: ClassVar[bool] = True  # Whether a label means the same on every task.

    name: str
    to_name: str = ""
    is_multiple: bool = False
    options: Mapping[str, Any] = field(default_factory=dict, hash=False)  # Empty if unknown.
    # Results hold an option's alias, but those from before it had one hold its value.
    renamed: Mapping[str, str] = field(default_factory=dict, hash=False)
    conditions: tuple[Condition, ...] = ()
    text_field: str = ""  # The field whose characters its labels count, if they do.

    @classmethod
    def from_control(cls, control: Control) -> Self | None:
        """Read the question from its tag. None if this use of the tag cannot be learnt."""
        raise NotImplementedError

    @property
    def description(self) -> str:
        """Its kind, for people to read."""
        return f"{self.kind}, multiple" if self.is_multiple else self.kind

    @property
    def not_asked(self) -> Label:
        """The label of a task whose other answers hide this question."""
        return [] if self.is_multiple else NOT_ASKED

    def label(self, result: Any) -> Label | None:
        """Read the label from an annotation's result. None if that does not answer it."""
        classes = sorted({name for value in self.values(result) for name in self._classes(value)})
        if self.is_multiple:
            return classes
        return classes[0] if len(classes) == 1 else None

    def result(self, label: Label, texts: Mapping[str, str]) -> list[Region]:
        """Write a label as a result, without the classes that the config no longer has."""
        chosen = [self._stored(name) for name in self.classes(label) if self.offers(name)]
        return [self._region({self.kind: chosen})] if chosen else []

    def regions(self, result: Any) -> list[Region]:
        """Pick this question's regions from a result."""
        regions = result if isinstance(result, list) else []
        return [r for r in regions if isinstance(r, dict) and r.get("from_name") == self.name]

    def values(self, result: Any) -> Iterator[dict[str, Any]]:
        """Pick the `value` of each of this question's regions from a result."""
        return (r["value"] for r in self.regions(result) if isinstance(r.get("value"), dict))

    def offers(self, name: str) -> bool:
        """Tell whether the form has this class."""
        return name in self.options or not self.options

    def classes(self, label: Label) -> list[str]:
        """List the classes in a label."""
        return list(label) if self.is_multiple else [label] * (label != NOT_ASKED)

    def marks(self, label: Label) -> list[tuple[int, int, str]]:
        """List the stretches of `text_field` that a label marks: start, end and class."""
        return []

    def text(self, label: Label) -> str:
        """Write a label for people to read."""
        return ", ".join(self.classes(label)) or "(none)"

    def exported(self, label: Label, words: Words | None = None) -> Any:
        """Write a label as the export has it."""
        return None if label == NOT_ASKED else label

    def from_exported(self, given: Any) -> Label | None:
        """Read a label as the export has it. None if this is not one."""
        names = given if self.is_multiple else [NOT_ASKED if given is None else given]
        if not isinstance(names, list) or not all(type(name) in PLAIN_TYPES for name in names):
            return None
        # A table column with blanks in it holds 4 as 4.0.
        names = [name if self.offers(name) else name.removesuffix(".0") for name in map(str, names)]
        return sorted(set(names)) if self.is_multiple else names[0]

    def ballots(self, given: Iterable[tuple[int, Label]]) -> Ballots:
        """Prepare a vote among the `given` labels, each of which follows its task's id."""
        return Ballots(
            lambda label, _: label, lambda found, _: sorted(found) if self.is_multiple else found
        )

    def new_model(self, pool: Pool, texts: Mapping[str, list[str]]) -> QuestionModel:
        """Make the model that learns this question, from tasks' features or their texts."""
        from label_ranker.questions.class_model import ClassModel  # It loads scikit-learn.

        return ClassModel(pool, is_multiple=self.is_multiple)

    @staticmethod
    def saved_parts() -> dict[str, type]:
        """List the classes that its saved model is made of, by their names in a model file."""
        from label_ranker.questions.class_model import SAVED_PARTS

        return SAVED_PARTS

    def _classes(self, value: dict[str, Any]) -> list[str]:
        chosen = value.get(self.kind)
        names = map(class_name, chosen if isinstance(chosen, list) else [])
        return [self.renamed.get(name, name) for name in names if name]

    def _stored(self, name: str) -> Any:
        return self.options.get(name, name)

    def _region(self, value: dict[str, Any]) -> Region:
        return {"from_name": self.name, "to_name": self.to_name, "type": self.kind, "value": value}


def class_name(stored: Any) -> str:
    """Name an option: a nested one by its whole path, as two parents may share a leaf's name."""
    steps = stored if isinstance(stored, list) else [stored]
    name = PATH_MARK.join(str(step) for step in steps if isinstance(step, PLAIN_TYPES))
    return storable(name[:_LONGEST_CLASS])
