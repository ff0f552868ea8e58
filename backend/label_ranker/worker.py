"""The worker process: runs the job queues, and polls each project in case webhooks fail."""

import logging
import os
import signal
import time
from functools import partial

from label_ranker.errors import Problem, explained
from label_ranker.jobs import Job, JobQueue
from label_ranker.label_studio.session import Unreachable
from label_ranker.processes import start_child_process
from label_ranker.rankers import Rankers
from label_ranker.reviews import Reviewer
from label_ranker.rounds import Rounds
from label_ranker.service import Service
from label_ranker.store.tables import Project
from label_ranker.supply import Supply

log = logging.getLogger("label_ranker.worker")
_ROUND_THREADS = 4
_SUPPLY_THREADS = 2
_REVIEW_REST = 6
_IDLE_AFTER_SECONDS = 600
_IDLE_SLOWDOWN = 6


class Worker:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._projects = service.store.projects
        self._rankers = Rankers()
        self._polled_at: dict[int, float] = {}
        # Added in Label Studio, but we failed to take them on, so the store does not list them.
        self._to_adopt: set[int] = set()

    def run(self) -> None:
        service = self._service
        # On a shared machine, webhook replies and Label Studio itself come first.
        os.nice(5)
        rankers = self._rankers
        self._start(service.supplies, Supply(service, rankers), _SUPPLY_THREADS)
        self._start(service.reviews, Reviewer(service, rankers), threads=1, rest=_REVIEW_REST)
        self._start(service.rounds, Rounds(service, rankers), _ROUND_THREADS)
        # Jobs are safe to end at any line, so stop at once and not as Huey would.
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        while True:
            self._poll()
            time.sleep(min(service.settings.poll_seconds, 1))

    def _start(self, queue: JobQueue, job: Job, threads: int, rest: float = 0) -> None:
        queue.start_consumer(partial(self._report, job, queue.name), threads, rest)

    def _poll(self) -> None:
        projects = self._projects.all()
        self._rankers.keep_only([project.id for project in projects])
        slowdowns = dict.fromkeys(self._to_adopt.copy(), 1)
        slowdowns |= {
            project.id: _IDLE_SLOWDOWN if _is_idle(project) else 1 for project in projects
        }
        for project_id, slowdown in slowdowns.items():
            waited = time.time() - self._polled_at.get(project_id, 0)
            if waited >= self._service.settings.poll_seconds * slowdown:
                self._polled_at[project_id] = time.time()
                self._service.rounds.revive(project_id)

    def _report(self, job: Job, name: str, project_id: int) -> bool:
        """Run a job and keep its failure for `status`. The next poll or webhook tries again."""
        self._to_adopt.discard(project_id)
        column, journal = f"{name}_error", self._service.store.journal(project_id)
        started = time.monotonic()
        try:
            more_is_left = job(project_id)
        except Exception as error:
            message, project = explained(error), self._projects.find(project_id)
            if project is None and isinstance(error, Unreachable):
                self._to_adopt.add(project_id)
            if getattr(project, column, None) != message:
                log.warning(
                    "Project %d: %s", project_id, message, exc_info=not isinstance(error, Problem)
                )
            self._projects.change(project_id, failed_at=time.time(), **{column: message})
            journal.count_job(name, time.monotonic() - started, has_failed=True)
            return False
        self._projects.change(project_id, **{column: None})
        journal.count_job(name, time.monotonic() - started, has_failed=False)
        return more_is_left


def _is_idle(project: Project) -> bool:
    last_event = max(project.changed_at, project.connected_at, project.published_at or 0)
    return time.time() - last_event > _IDLE_AFTER_SECONDS


if __name__ == "__main__":
    Worker(start_child_process()).run()
