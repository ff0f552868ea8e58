"""The worker process: runs the two job queues, and polls each project in case webhooks fail."""

import logging
import signal
import time

from label_ranker.errors import Problem
from label_ranker.jobs import Job
from label_ranker.processes import start_child_process
from label_ranker.ranker import Rankers
from label_ranker.rounds import Rounds
from label_ranker.service import Service
from label_ranker.store.tables import Project
from label_ranker.supply import Supply

log = logging.getLogger("label_ranker.worker")
_ROUND_THREADS = 4
_SUPPLY_THREADS = 2
_IDLE_AFTER_SECONDS = 600
_IDLE_SLOWDOWN = 6


def run_worker(service: Service) -> None:
    rankers = Rankers()
    rounds = _reporting(service, Rounds(service, rankers), "round_error")
    supply = _reporting(service, Supply(service, rankers), "supply_error")
    service.supplies.start_consumer(supply, _SUPPLY_THREADS)
    service.rounds.start_consumer(rounds, _ROUND_THREADS)
    # Jobs are safe to end at any line, so stop at once and not as Huey would.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    polled_at: dict[int, float] = {}
    while True:
        projects = service.store.projects.all()
        rankers.keep_only([project.id for project in projects])
        for project in projects:
            if time.time() - polled_at.get(project.id, 0) >= _poll_seconds(service, project):
                polled_at[project.id] = time.time()
                service.rounds.revive(project.id)
        time.sleep(min(service.settings.poll_seconds, 1))


def _poll_seconds(service: Service, project: Project) -> float:
    last_event = max(project.changed_at, project.connected_at, project.published_at or 0)
    is_idle = time.time() - last_event > _IDLE_AFTER_SECONDS
    return service.settings.poll_seconds * (_IDLE_SLOWDOWN if is_idle else 1)


def _reporting(service: Service, job: Job, column: str) -> Job:
    """Keep a job's failure for `status`. The next poll or webhook tries it again."""
    projects = service.store.projects

    def reported(project_id: int) -> bool:
        try:
            more_is_left = job(project_id)
        except Exception as error:
            is_expected = isinstance(error, Problem)
            message = (
                str(error) if is_expected else f"{type(error).__name__}; see the server's log."
            )
            log.warning("Project %d: %s", project_id, message, exc_info=not is_expected)
            projects.change(project_id, failed_at=time.time(), **{column: message})
            return False
        projects.change(project_id, **{column: None})
        return more_is_left

    return reported


if __name__ == "__main__":
    run_worker(start_child_process())
