"""What the model of any kind of question takes and gives. It knows tasks by their rows."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from label_ranker.questions.base import Label

if TYPE_CHECKING:
    from ranked_batch.arrays import Matrix, Rows, UncertaintyOf

Arguments = Mapping[str, Any]  # The chosen ones of `ranked_batch.rank`, and its seed.


class Training(NamedTuple):
    """The labels to learn from, and how far each is trusted if that differs."""

    labels: Mapping[int, Label]
    weights: Mapping[int, float] | None


class Guess(NamedTuple):
    """The model's label and its probability for it, and the next likeliest if it has one."""

    label: Label
    confidence: float
    rival: Label | None = None
    rival_confidence: float | None = None


class SavedModel(Protocol):
    """A fitted model as a dataclass of plain values, which needs no pool and fits in a file."""

    def guesses(self, matrix: Matrix, texts: Mapping[str, list[str]]) -> list[Guess]:
        """Guess the label of each row."""


class QuestionModel(Protocol):
    """Learns one question on one pool. Each method gives None while there is nothing to learn."""

    def evidence(self, training: Training) -> dict[str, Any] | None:
        """Give the `y` and `weights` with which `ranked_batch.rank` can fit this model itself."""

    def uncertainty(self, training: Training, arguments: Arguments) -> UncertaintyOf | None:
        """Give a function from rows to how unsure the model is of each, from 0 to 1."""

    def guesses(self, training: Training, arguments: Arguments, rows: Rows) -> list[Guess] | None:
        """Guess the label of each of these rows."""

    def saved(self, training: Training) -> SavedModel | None:
        """Fit the model with the default estimator, for a model file."""
