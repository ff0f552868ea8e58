"""The `Labels` tag on a text, with its own way of voting and its own model."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import ranked_batch
from label_ranker.questions.base import Ballots, Control, Label, Question, Region, Words
from label_ranker.questions.models import Arguments, Guess, Training

if TYPE_CHECKING:
    from ranked_batch.arrays import Matrix, Rows, UncertaintyOf
    from ranked_batch.spans.tagger import SpanWeights

_LAST_OFFSET = 1_000_000_000  # Offsets go into arrays of integers.
# For a vote, spans become at least so many classes. Set by judgement: most tasks have far fewer.
_FEWEST_SPAN_NUMBERS = 64


class Spans(Question):
    """Marked stretches of a text. A label is a sorted list of [start, end, class]."""

    kind, title, has_classes = "labels", "text Labels", False

    @classmethod
    def from_control(cls, control: Control) -> Self | None:
        """Read the question from its tag. None if it marks anything but one field's plain text."""
        if not control.text_field:
            return None
        return cls(is_multiple=True, text_field=control.text_field, **control.common())

    @property
    def description(self) -> str:
        """Its kind, for people to read."""
        return "text spans"

    def label(self, result: Any) -> Label | None:
        """Read the spans from an annotation's result, leaving out any with broken offsets."""
        spans = {
            (value["start"], value["end"], name)
            for value in self.values(result)
            if type(value.get("start")) is type(value.get("end")) is int
            and 0 <= value["start"] < value["end"] <= _LAST_OFFSET
            for name in self._classes(value)
        }
        return [list(span) for span in sorted(spans)]

    def result(self, label: Label, texts: Mapping[str, str]) -> list[Region]:
        """Write each span as a region, with its words."""
        text = texts.get(self.text_field, "")
        return [
            self._region({"start": start, "end": end, "text": text[start:end], "labels": [name]})
            | {"id": f"{self.name}-{place}"}
            for place, (start, end, name) in enumerate(label)
            if self.offers(name)
        ]

    def classes(self, label: Label) -> list[str]:
        """List the class of each span."""
        return [name for _, _, name in label]

    def marks(self, label: Label) -> list[tuple[int, int, str]]:
        """List the spans."""
        return list(map(tuple, label))

    def text(self, label: Label) -> str:
        """Write each span as its class and offsets."""
        return ", ".join(f"{name} {start}-{end}" for start, end, name in label) or "(none)"

    def exported(self, label: Label, words: Words | None = None) -> Any:
        """Write each span as an object, with its `words` if they can be looked up."""
        return [
            {"start": start, "end": end, "label": name}
            | ({"text": words(start, end)} if words else {})
            for start, end, name in label
        ]

    def from_exported(self, given: Any) -> Label | None:
        """Read a list of objects as the export has them. None if any is not a span."""
        if not isinstance(given, list) or not all(isinstance(span, dict) for span in given):
            return None
        label = self.label([self._region(span | {"labels": [span.get("label")]}) for span in given])
        return label if label is not None and len(label) == len(given) else None

    def ballots(self, given: Iterable[tuple[int, Label]]) -> Ballots:
        """Make each task's spans classes to tick. Tasks share the numbers, to keep them few.

        They start at different ones, so that no number is ticked more often by chance.
        """
        spans: defaultdict[int, set[tuple[int, int, str]]] = defaultdict(set)
        for task, label in given:
            spans[task].update(self.marks(label))
        count = max([_FEWEST_SPAN_NUMBERS, *map(len, spans.values())])
        numbers = {
            task: {span: (task + place) % count for place, span in enumerate(sorted(own))}
            for task, own in spans.items()
        }
        return Ballots(
            lambda label, task: [numbers[task][span] for span in self.marks(label)],
            lambda found, task: [list(span) for span, n in numbers[task].items() if n in found],
        )

    def new_model(self, pool: ranked_batch.Pool, texts: Mapping[str, list[str]]) -> SpanModel:
        """Make a tagger of the texts themselves."""
        return SpanModel(self.text_field, texts[self.text_field])

    @staticmethod
    def saved_parts() -> dict[str, type]:
        """List the classes of a saved tagger, by their names in a model file."""
        from ranked_batch.spans.tagger import SpanWeights

        return {"SpanAnswerer": SavedSpanModel, "SpanWeights": SpanWeights}


@dataclass(frozen=True)
class SavedSpanModel:
    """A fitted tagger, and the field that it reads."""

    text_field: str
    weights: SpanWeights

    def guesses(self, matrix: Matrix, texts: Mapping[str, list[str]]) -> list[Guess]:
        """Mark each text."""
        return [_guess(*self.weights.predict(text)) for text in texts[self.text_field]]


class SpanModel:
    """A `QuestionModel` that tags tokens. No option bears on it."""

    def __init__(self, text_field: str, texts: list[str]) -> None:
        self._text_field, self._texts = text_field, ranked_batch.Texts(texts)

    def evidence(self, training: Training) -> None:
        """Give nothing, as `ranked_batch.rank` fits only classifiers."""

    def uncertainty(self, training: Training, arguments: Arguments) -> UncertaintyOf | None:
        """Score the tagger's doubt."""
        tagger = self._fit(training)
        return tagger.uncertainty if tagger else None

    def guesses(self, training: Training, arguments: Arguments, rows: Rows) -> list[Guess] | None:
        """Mark the texts of these rows."""
        tagger = self._fit(training)
        return [_guess(*found) for found in tagger.predict(rows)] if tagger else None

    def saved(self, training: Training) -> SavedSpanModel | None:
        """Fit the tagger as plain arrays."""
        model = self._fit(training)
        return SavedSpanModel(self._text_field, model.tagger.as_arrays()) if model else None

    def _fit(self, training: Training) -> Any:
        spans = {row: list(map(tuple, label)) for row, label in training.labels.items()}
        return self._texts.fit(spans, weights=training.weights)


def _guess(spans: Iterable[Any], confidence: float) -> Guess:
    return Guess(sorted(map(list, spans)), confidence)
