"""What the last review of a project's votes found."""

from typing import Any, NamedTuple

from sqlalchemy import Engine, select
from sqlalchemy.orm import Session

from label_ranker.store.tables import Review


class Reviewed(NamedTuple):
    """The project's counters when it was reviewed, and when the opinions were formed."""

    work_version: int = -1
    labels_seen: int = 0
    data_version: int = -1


class Reviews:
    def __init__(self, engine: Engine, project_id: int) -> None:
        self._engine = engine
        self._project_id = project_id

    def reviewed(self) -> Reviewed:
        return Reviewed(*self._read(*Reviewed._fields))

    def report(self) -> dict[str, Any]:
        return dict(*self._read("report"))

    def history(self) -> dict[str, Any]:
        """What the learning curve is made from."""
        return dict(*self._read("history"))

    def doubts(self) -> list[Any]:
        """Every disputed or likely wrong label, as rows of `LabelToReview`."""
        return list(*self._read("doubts"))

    def opinions(self) -> dict[str, dict[int, dict[str, float]]]:
        """By question and task, the model's probabilities, formed without that task's votes."""
        return {
            question: {int(task_id): some for task_id, some in by_task.items()}
            for question, by_task in dict(*self._read("opinions")).items()
        }

    def save(self, **columns: Any) -> None:
        with Session(self._engine) as session, session.begin():
            session.merge(Review(project_id=self._project_id, **columns))

    def _read(self, *names: str) -> tuple[Any, ...]:
        query = select(*(getattr(Review, name) for name in names))
        with self._engine.connect() as db:
            return tuple(
                db.execute(query.where(Review.project_id == self._project_id)).first() or ()
            )
