"""The worker process: runs the job queues and the poll for its share of the projects."""

import gc
import logging
import os
import signal
import threading
import time
from collections.abc import Callable
from functools import partial

from label_ranker.errors import Problem, StorageProblem, reported_once
from label_ranker.label_studio.client import NoSuchProject
from label_ranker.label_studio.session import DatabaseLocked, TokenRefused, Unreachable
from label_ranker.ordering.back_off import BackOff
from label_ranker.ordering.learner_cache import LearnerCache
from label_ranker.projects.adopting import lost_projects
from label_ranker.projects.leftovers import remove_due_leftovers
from label_ranker.projects.liveness import failure_message
from label_ranker.projects.parking import find_lost_leftovers
from label_ranker.runtime.job_queue import Job, JobQueue, Rest, worker_for
from label_ranker.runtime.service import Service
from label_ranker.runtime.supervisor import report_started, start_child_process
from label_ranker.store.states import JobName
from label_ranker.worker.polling import Poller
from label_ranker.worker.review_job import ReviewJob
from label_ranker.worker.round_job import RoundJob
from label_ranker.worker.shared_encoding import SharedEncoder
from label_ranker.worker.supply_job import SupplyJob

log = logging.getLogger("label_ranker.worker")
# How many projects can have a job at once, so that a slow or huge one holds up no other. Set by
# judgement: rounds mostly wait for Label Studio, while the other two jobs compute.
_ROUND_THREADS = 8
_SUPPLY_THREADS = 4
_REVIEW_THREADS = 2
_REST_AFTER_FAILURE_SECONDS = 1  # Or every webhook would bring a failing Label Studio another call.


class Worker:
    """Runs the jobs of the projects that fall to one worker number."""

    def __init__(self, service: Service, number: int) -> None:
        self._service, self._store, self._number = service, service.store, number
        self._learners = LearnerCache()
        self._poller = Poller(service.rounds, service.settings.poll_seconds)
        # Label Studio lists our backend for these, but the store does not list them yet.
        self._to_adopt: set[int] = set()

    def run(self) -> None:
        """Start every thread, and poll until the process is ended."""
        service, learners = self._service, self._learners
        # On a shared machine, webhook replies and Label Studio itself come first.
        os.nice(5)
        gc.freeze()  # Or each full collection would walk all that the libraries have loaded.
        back_off = BackOff(service.settings.back_off)
        review_rest = partial(_review_rest, back_off)
        self._start(service.supplies, SupplyJob(service, learners, self._number), _SUPPLY_THREADS)
        self._start(service.reviews, ReviewJob(service, learners), _REVIEW_THREADS, review_rest)
        self._start(service.rounds, RoundJob(service, learners, back_off), _ROUND_THREADS)
        # Jobs are safe to end at any line, so stop at once and not as Huey would.
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        steps = (
            self._find_lost_projects,
            SharedEncoder(service, self._number).encode_for_others,
            service.shared.mark_worker_alive,
            partial(remove_due_leftovers, service),
        )
        for step in steps:
            threading.Thread(target=self._repeat, args=[step], daemon=True).start()
        report_started()
        self._repeat(self._poll)

    def _start(self, queue: JobQueue, job: Job, threads: int, rest: Rest = lambda _: 0) -> None:
        queue.start_consumer(self._number, partial(self._report, job, queue.name), threads, rest)

    def _repeat(self, step: Callable[[], bool | None]) -> None:
        """Run a step about once a second, until it returns that it is done for good."""
        while True:
            with reported_once():
                if step():
                    return
            time.sleep(min(self._service.settings.poll_seconds, 1))

    def _poll(self) -> None:
        workers = self._service.shared.workers()
        own = [p for p in self._store.projects.all() if worker_for(p.id, workers) == self._number]
        self._learners.keep_only([project.id for project in own])
        others = self._to_adopt.copy()
        self._to_adopt -= {i for i in others if worker_for(i, workers) != self._number}
        self._poller.poll(own, others)

    def _find_lost_projects(self) -> bool:
        try:
            self._to_adopt.update(lost_projects(self._service))
            find_lost_leftovers(self._service.label_studio, self._service.store)
        except Problem:
            # Label Studio or a web server is not up yet, which others report.
            time.sleep(self._service.settings.poll_seconds)
            return False
        return True

    def _report(self, job: Job, name: JobName, project_id: int) -> bool:
        """Run a job and keep its failure for `status`. The next poll or webhook tries again."""
        started, failure = time.monotonic(), None
        try:
            more_is_left = job(project_id)
        except StorageProblem:
            self._to_adopt.add(project_id)
            raise
        except DatabaseLocked:
            # Nothing is wrong: we have let an import through, and can go on.
            return True
        except Exception as error:
            more_is_left, failure = False, self._note_failure(name, project_id, error)
        self._store.facts(project_id).note_outcome(name, failure)
        seconds = time.monotonic() - started
        self._store.journal(project_id).count_job(name, seconds, has_failed=failure is not None)
        if failure is not None:
            time.sleep(_REST_AFTER_FAILURE_SECONDS)
        elif name == "round":
            self._to_adopt.discard(project_id)
        return more_is_left

    def _note_failure(self, name: JobName, project_id: int, error: Exception) -> str:
        """Log a failure if it is new, see whether to go on adopting, and return its message."""
        message, project = failure_message(error, project_id), self._store.projects.find(project_id)
        if project is None and isinstance(error, Unreachable | TokenRefused):
            self._to_adopt.add(project_id)
        elif isinstance(error, NoSuchProject):
            self._to_adopt.discard(project_id)
        if project is None or project.error_of(name) != message:
            is_bug = not isinstance(error, Problem)
            log.warning("Project %d: %s", project_id, message, exc_info=is_bug)
        return message


def _review_rest(back_off: BackOff, seconds: float) -> float:
    """Give the seconds to rest after a review. Nobody waits for it, so others get the cores."""
    return min(6 * seconds, 30 if back_off.is_backing_off else 5)


def main() -> None:
    """Run a worker, as a child of the supervisor."""
    service = start_child_process()
    try:
        with service.shared.take_worker_number() as number:
            Worker(service, number).run()
    except Problem as problem:
        raise SystemExit(str(problem)) from None


if __name__ == "__main__":
    main()
