"""The connected projects and their recent runs."""

from typing import Any

from sqlalchemy import Engine, delete, insert, select, update
from sqlalchemy.orm import Session

from label_ranker.errors import Problem
from label_ranker.store.tables import Project, RoundRecord

_KEEP_RUNS_SECONDS = 24 * 3600


class NotConnected(Problem):
    def __init__(self, project_id: int) -> None:
        super().__init__(
            f"Project {project_id} is not connected. Run `label-ranker connect {project_id}`."
        )


class Projects:
    """Rows come back as snapshots; changes name their columns, so two jobs never clobber."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def find(self, project_id: int) -> Project | None:
        with Session(self._engine) as session:
            return session.get(Project, project_id)

    def get(self, project_id: int) -> Project:
        project = self.find(project_id)
        if project is None:
            raise NotConnected(project_id)
        return project

    def all(self) -> list[Project]:
        with Session(self._engine) as session:
            return list(session.scalars(select(Project).order_by(Project.id)))

    def add(self, **columns: Any) -> None:
        with self._engine.begin() as db:
            db.execute(insert(Project).values(**columns))

    def change(self, project_id: int, **columns: Any) -> None:
        with self._engine.begin() as db:
            db.execute(update(Project).where(Project.id == project_id).values(**columns))

    def request_retrain(self, project_id: int, *, by_admin: bool = True) -> int:
        """Ask for a deep retrain and return its number."""
        number = Project.retrain_requested + 1
        by_whom = {"retrain_by_admin": number} if by_admin else {}
        self.change(project_id, retrain_requested=number, **by_whom)
        return self.get(project_id).retrain_requested

    def forget(self, project_id: int) -> None:
        with self._engine.begin() as db:
            db.execute(delete(Project).where(Project.id == project_id))

    def record_round(self, run: RoundRecord) -> None:
        too_old = RoundRecord.started_at < run.started_at - _KEEP_RUNS_SECONDS
        with Session(self._engine) as session, session.begin():
            session.execute(
                delete(RoundRecord).where(RoundRecord.project_id == run.project_id, too_old)
            )
            session.add(run)

    def rounds(self, project_id: int, limit: int | None = None) -> list[RoundRecord]:
        """The latest runs, oldest first."""
        latest = (
            select(RoundRecord)
            .where(RoundRecord.project_id == project_id)
            .order_by(RoundRecord.started_at.desc())
        )
        with Session(self._engine) as session:
            return list(session.scalars(latest.limit(limit)))[::-1]
