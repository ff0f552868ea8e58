"""Counts of the slots that disconnects have parked. They outlive their projects' records."""

from sqlalchemy import delete, select

from label_ranker.store.repository import Repository
from label_ranker.store.tables import Leftover


class Leftovers(Repository):
    """What is parked for each disconnected project."""

    def find(self, project_id: int) -> Leftover | None:
        """Give what is parked for this project, if anything."""
        return self._find(select(Leftover).filter_by(project_id=project_id))

    def all(self) -> list[Leftover]:
        """List them by project id."""
        return self._values(select(Leftover).order_by(Leftover.project_id))

    def save(self, project_id: int, predictions: int, due_at: float) -> None:
        """Note how many slots are parked, and when they may be deleted."""
        self._execute(Leftover(project_id=project_id, predictions=predictions, due_at=due_at))

    def forget(self, project_id: int) -> None:
        """Note that nothing is parked any more."""
        self._execute(delete(Leftover).filter_by(project_id=project_id))
