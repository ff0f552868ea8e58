"""A Huey queue that runs one job a project at a time, and merges bursts into one run."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from label_ranker.base.digests import digest
from label_ranker.base.locks import Lock, if_free
from label_ranker.errors import reported_once
from label_ranker.runtime.sharing import Shared
from label_ranker.store.states import JobName

# Does one slice of a project's work, and returns whether more is left.
Job = Callable[[int], bool]
# The seconds to rest after a job of so many seconds.
Rest = Callable[[float], float]
_RETRY_SECONDS = 0.05  # Between tries at a lock that a command holds; set by judgement.


def worker_for(project_id: int, workers: Sequence[int]) -> int:
    """Pick the worker of a project. It stays the same, as it has the features in memory.

    By rendezvous hashing, so a worker that comes or goes moves only the projects that it must.
    """
    return max(workers, key=lambda worker: digest([project_id, worker]))


class JobQueue:
    """The queue of one job. Each worker has a Huey, and worker 0's keeps all marks of being due."""

    def __init__(self, name: JobName, shared: Shared) -> None:
        self.name = name
        self._shared = shared
        self._tasks: dict[int, Any] = {}
        self._job: Job
        self._rest: Rest
        self._worker = 0
        self._turns: dict[int, threading.Lock] = {}  # Held during a job and its rest.

    def lock(self, project_id: int) -> Lock:
        """Give the lock that keeps this queue's job from running for the project."""
        return partial(self._shared.lock, f"{self.name}-{project_id}")

    def mark_due(self, project_id: int) -> None:
        """Have the job run for this project, unless it is already waiting to."""
        with self._marks() as marks:
            if marks.put_if_empty(_due(project_id), True):
                self._enqueue(project_id)

    def revive(self, project_id: int) -> None:
        """Like `mark_due`, but always queue a run: a crash can leave a mark with nothing queued."""
        with self._marks() as marks:
            marks.put(_due(project_id), True)
            self._enqueue(project_id)

    def is_due(self, project_id: int) -> bool:
        """Tell whether a run is waiting for this project."""
        with self._marks() as marks:
            return bool(marks.get(_due(project_id), peek=True))

    def start_consumer(self, worker: int, job: Job, threads: int, rest: Rest) -> None:
        """Start running `job` in threads. After a run, a project rests without its lock."""
        self._worker, self._job, self._rest = worker, job, rest
        with self._shared.explaining_errors():
            huey = self._task(worker).huey
        # Idle threads take turns, so together they look about every 25 ms.
        consumer = huey.create_consumer(
            workers=threads, periodic=False, initial_delay=0.02, max_delay=0.025 * threads
        )
        consumer.start()

    def _run(self, project_id: int) -> None:
        with reported_once():
            if self._worker_for(project_id) == self._worker and not self._take_turn(project_id):
                return  # The thread that has it looks at the mark when it has finished.
            if self.is_due(project_id):
                with self._shared.explaining_errors():
                    self._enqueue(project_id)

    def _take_turn(self, project_id: int) -> bool:
        started = time.monotonic()
        turn = self._turns.setdefault(project_id, threading.Lock())
        if not turn.acquire(blocking=False):
            return False
        try:
            with if_free(self.lock(project_id)) as is_free, self._marks() as marks:
                if is_free and marks.get(_due(project_id)) and self._job(project_id):
                    marks.put(_due(project_id), True)
            # A command that has the lock may die, so we go on trying.
            time.sleep(self._rest(time.monotonic() - started) if is_free else _RETRY_SECONDS)
        finally:
            turn.release()
        return True

    def _enqueue(self, project_id: int) -> None:
        self._task(self._worker_for(project_id))(project_id)

    def _worker_for(self, project_id: int) -> int:
        return worker_for(project_id, self._shared.workers())

    @contextmanager
    def _marks(self) -> Iterator[Any]:
        with self._shared.explaining_errors():
            yield self._task(0).huey

    def _task(self, worker: int) -> Any:
        if worker not in self._tasks:
            huey = self._shared.open_queue(f"{self.name}_{worker}")
            self._tasks[worker] = huey.task(name=self.name)(self._run)
        return self._tasks[worker]


def _due(project_id: int) -> str:
    return f"due-{project_id}"
