"""What the jobs of a project have done."""

import time

from sqlalchemy import Engine, delete, insert, select, update
from sqlalchemy.orm import Session

from label_ranker.store.database import writing
from label_ranker.store.tables import JobTotal, Project, Retrain

RETRAINS_KEPT = 20


class Journal:
    def __init__(self, engine: Engine, project_id: int) -> None:
        self._engine = engine
        self._project_id = project_id

    def count_job(self, job: str, seconds: float, *, has_failed: bool) -> None:
        more = {
            "runs": JobTotal.runs + 1,
            "errors": JobTotal.errors + int(has_failed),
            "seconds": JobTotal.seconds + seconds,
        }
        ours = update(JobTotal).where(JobTotal.project_id == self._project_id, JobTotal.job == job)
        with writing(self._engine, self._project_id) as db:
            is_counted = db.scalar(ours.values(more).returning(JobTotal.job))
            if not is_counted and db.scalar(select(Project.id).filter_by(id=self._project_id)):
                first = {"runs": 1, "errors": int(has_failed), "seconds": seconds}
                db.execute(insert(JobTotal).values(project_id=self._project_id, job=job, **first))

    def job_totals(self) -> list[JobTotal]:
        with Session(self._engine) as session:
            return list(session.scalars(select(JobTotal).filter_by(project_id=self._project_id)))

    def note_ranked(self, number: int, *, by_admin: bool, labels: int) -> None:
        old = delete(Retrain).where(Retrain.number <= number - RETRAINS_KEPT)
        retrain = Retrain(number=number, by_admin=by_admin, labels=labels, ranked_at=time.time())
        retrain.project_id = self._project_id
        with Session(self._engine) as session, session.begin():
            session.execute(old.filter_by(project_id=self._project_id))
            session.merge(retrain)

    def note_published(self, number: int) -> None:
        one = update(Retrain).filter_by(project_id=self._project_id, number=number)
        with self._engine.begin() as db:
            db.execute(one.values(published_at=time.time()))

    def retrains(self) -> list[Retrain]:
        """The newest first."""
        ours = select(Retrain).filter_by(project_id=self._project_id)
        with Session(self._engine) as session:
            return list(session.scalars(ours.order_by(Retrain.number.desc())))
