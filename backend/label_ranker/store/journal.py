"""What the jobs of a project have done."""

import time

from sqlalchemy import delete, insert, select, update

from label_ranker.store.repository import ProjectRepository
from label_ranker.store.tables import JobTotal, Project, RetrainRecord

_RETRAINS_KEPT = 20  # As many as a page can list; set by judgement.


class Journal(ProjectRepository):
    """One project's job totals, for the metrics, and its latest retrains."""

    table = JobTotal

    def count_job(self, job: str, seconds: float, *, has_failed: bool) -> None:
        """Add one run to a job's totals, unless the project has gone meanwhile."""
        run = {"runs": 1, "errors": int(has_failed), "seconds": seconds}
        sums = {name: getattr(JobTotal, name) + more for name, more in run.items()}
        with self._writing() as db:
            counted = db.scalar(self._update(JobTotal.job == job, **sums).returning(JobTotal.job))
            if not counted and db.scalar(select(Project.id).filter_by(id=self._project_id)):
                db.execute(insert(JobTotal).values(project_id=self._project_id, job=job, **run))

    def job_totals(self) -> list[JobTotal]:
        """List the totals of each job that has run."""
        return self._values(self._select(JobTotal))

    def note_ranked(self, number: int, *, by_admin: bool, labels: int) -> None:
        """Add a retrain that has just been ranked, and drop the oldest."""
        old = delete(RetrainRecord).where(RetrainRecord.number <= number - _RETRAINS_KEPT)
        new = RetrainRecord(number=number, by_admin=by_admin, labels=labels, ranked_at=time.time())
        new.project_id = self._project_id
        self._execute(old.filter_by(project_id=self._project_id), new)

    def note_published(self, number: int) -> None:
        """Note that this retrain has just been published."""
        one = update(RetrainRecord).filter_by(project_id=self._project_id, number=number)
        self._execute(one.values(published_at=time.time()))

    def retrains(self) -> list[RetrainRecord]:
        """List the latest retrains, the newest first."""
        retrains = select(RetrainRecord).filter_by(project_id=self._project_id)
        return self._values(retrains.order_by(RetrainRecord.number.desc()))
