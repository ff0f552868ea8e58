"""A Huey queue that runs one job a project at a time, and merges bursts into one run."""

import time
from collections.abc import Callable
from pathlib import Path

from filelock import BaseFileLock
from huey import SqliteHuey

from label_ranker.locks import if_free

# Does one slice of a project's work, and returns whether more is left.
Job = Callable[[int], bool]
_LONGEST_REST_SECONDS = 5


class JobQueue:
    def __init__(self, name: str, path: Path, make_lock: Callable[[str], BaseFileLock]) -> None:
        self.name = name
        self._make_lock = make_lock
        self._huey = SqliteHuey(name, filename=str(path), results=False, fsync=False, timeout=30)
        self._enqueue = self._huey.task(name=name)(self._run)
        self._job: Job
        self._rest = 0.0

    def lock(self, project_id: int) -> BaseFileLock:
        """While this is held, no job of this queue runs for the project."""
        return self._make_lock(f"{self.name}-{project_id}")

    def mark_due(self, project_id: int) -> None:
        if self._huey.put_if_empty(_due(project_id), True):
            self._enqueue(project_id)

    def revive(self, project_id: int) -> None:
        """Like `mark_due`, but also works if a crash left the mark without its job."""
        self._huey.put(_due(project_id), True)
        self._enqueue(project_id)

    def is_due(self, project_id: int) -> bool:
        return bool(self._huey.get(_due(project_id), peek=True))

    def start_consumer(self, job: Job, threads: int, rest: float) -> None:
        """After a job, its thread rests for `rest` times as long, to leave the cores to others."""
        self._job, self._rest = job, rest
        consumer = self._huey.create_consumer(
            workers=threads, periodic=False, initial_delay=0.02, max_delay=0.1
        )
        consumer.start()

    def _run(self, project_id: int) -> None:
        started = time.monotonic()
        with if_free(self.lock(project_id)) as is_free:
            if not is_free:
                # The holder looks at the mark when it has finished.
                return
            if self._huey.get(_due(project_id)) and self._job(project_id):
                self._huey.put(_due(project_id), True)
        if self.is_due(project_id):
            self._enqueue(project_id)
        time.sleep(min(self._rest * (time.monotonic() - started), _LONGEST_REST_SECONDS))


def _due(project_id: int) -> str:
    return f"due-{project_id}"
