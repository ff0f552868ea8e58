"""What the last review of a project found."""

from typing import Any, NamedTuple, TypedDict, Unpack

from label_ranker.store.repository import ProjectRepository
from label_ranker.store.tables import Review


class Reviewed(NamedTuple):
    """The project's counters when it was reviewed, and when the opinions were formed."""

    work_version: int = -1
    labels_seen: int = 0
    data_version: int = -1


class _Parts(TypedDict, total=False):
    """The parts of a review, each of which can be saved without the others."""

    report: dict[str, Any]
    history: dict[str, Any]
    opinions: dict[str, Any]
    doubts: list[Any]
    work_version: int
    labels_seen: int
    data_version: int


class Reviews(ProjectRepository):
    """One project's review. Before the first, every part is empty."""

    table = Review

    def reviewed(self) -> Reviewed:
        """Tell which state of the project it is of."""
        rows = self._rows(self._select(*(getattr(Review, name) for name in Reviewed._fields)))
        return Reviewed(*rows[0]) if rows else Reviewed()

    def report(self) -> dict[str, Any]:
        """Give the findings that the status shows."""
        return self._find(self._select(Review.report)) or {}

    def history(self) -> dict[str, Any]:
        """Give what the learning curve is made from."""
        return self._find(self._select(Review.history)) or {}

    def doubts(self) -> list[Any]:
        """List every disputed or likely wrong label, as rows of `LabelToReview`."""
        return self._find(self._select(Review.doubts)) or []

    def opinions(self) -> dict[str, dict[int, dict[str, float]]]:
        """Give the model's probabilities by question and task, formed without that task's votes."""
        return {
            question: {int(task_id): some for task_id, some in by_task.items()}
            for question, by_task in (self._find(self._select(Review.opinions)) or {}).items()
        }

    def save(self, **parts: Unpack[_Parts]) -> None:
        """Save these parts, and keep the others."""
        self._execute(Review(project_id=self._project_id, **parts))
