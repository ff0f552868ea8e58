"""The connected projects and their recent rounds."""

from typing import Any

from sqlalchemy import delete, insert, select, update

from label_ranker.errors import Problem
from label_ranker.label_studio import payloads
from label_ranker.store.repository import Repository
from label_ranker.store.tables import Project, RoundRecord

_KEEP_ROUNDS_SECONDS = 24 * 3600  # Enough to look into a day's work; set by judgement.


class NotConnected(Problem):
    """The store has no project with this id."""

    def __init__(self, project_id: int) -> None:
        super().__init__(
            f"Project {project_id} is not connected. Run `label-ranker connect {project_id}`."
        )


class Projects(Repository):
    """The records of all connected projects."""

    def find(self, project_id: int) -> Project | None:
        """Give a project's record, if it is connected."""
        return self._find(select(Project).filter_by(id=project_id))

    def find_same(self, remote: payloads.Project) -> Project | None:
        """Give the record of this very project, and not of an earlier one with the same id."""
        return self._find(select(Project).filter_by(id=remote.id, created_at=remote.created_at))

    def get(self, project_id: int) -> Project:
        """Give a project's record, or raise `NotConnected`."""
        if project := self.find(project_id):
            return project
        raise NotConnected(project_id)

    def all(self) -> list[Project]:
        """List them by id."""
        return self._values(select(Project).order_by(Project.id))

    def add(self, **columns: Any) -> None:
        """Insert a record. Code outside the store goes through `transitions`."""
        self._execute(insert(Project).values(**columns))

    def change(self, project_id: int, **columns: Any) -> None:
        """Update only these columns. Code outside the store goes through `transitions`."""
        self._execute(update(Project).filter_by(id=project_id).values(**columns))

    def forget(self, project_id: int) -> None:
        """Delete a project's record, and with it all its rows in the other tables."""
        self._execute(delete(Project).filter_by(id=project_id))

    def record_round(self, record: RoundRecord) -> None:
        """Keep the timings of a round, and drop the project's old ones."""
        is_old = RoundRecord.started_at < record.started_at - _KEEP_ROUNDS_SECONDS
        old = delete(RoundRecord).filter_by(project_id=record.project_id).where(is_old)
        self._execute(old, record)

    def rounds(self, project_id: int, limit: int | None = None) -> list[RoundRecord]:
        """List the latest rounds that ranked the head, oldest first."""
        rounds = select(RoundRecord).filter_by(project_id=project_id)
        return self._values(rounds.order_by(RoundRecord.started_at.desc()).limit(limit))[::-1]
