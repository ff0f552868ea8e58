"""Spaces our writes to a Label Studio that runs on SQLite, so that people's imports get through.

There, an import that meets another write fails, and Label Studio tries it again 3, 9, 21, 45...
seconds after the first attempt. We keep out of its way in three ways:

- An import through the API lets go of the database while it waits, so we never learn of it. We
  therefore write in bursts of under 3 s, each followed by a pause that its next attempt falls in.
- The Import page keeps the database locked while it waits, and our write fails after 5 s. Then we
  stand back until its next attempt is over.
- By then that import may have lost 21 s, as Label Studio repeats our write once by itself. So where
  one can be foreseen, while someone has Create Project open, we do not write at all.

All threads and processes write in turn, and whoever pauses keeps the turn, so all of them pause.
"""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any

from label_ranker.base.locks import Lock

_BURST_SECONDS = 2.5
_PAUSE_SECONDS = 3.5
# Later attempts are too far off to wait for.
_IMPORT_ATTEMPT_SECONDS = (9, 21, 45, 93)
_SECONDS_TO_IMPORT = 2
# Failures this close together are taken to be of one lock.
_SAME_LOCK_SECONDS = 10
# A closed browser tab leaves its draft for ever. This stays below the time after which a row that
# we are waiting to send would count as lost.
_LONGEST_PROJECT_CREATION = timedelta(seconds=75)


class _Waited(threading.local):
    seconds = 0.0


_waited = _Waited()


def working_time() -> float:
    """A monotonic clock that stops while this thread waits for its turn, to time writes by."""
    return time.monotonic() - _waited.seconds


def is_stored_in_sqlite(parsed_configs: list[dict[str, Any]]) -> bool:
    """Tell the database from projects' `parsed_label_config`, since no API names it.

    PostgreSQL and MySQL store a JSON object with its shortest keys first. SQLite keeps them as
    written, and Label Studio writes "to_name" before "inputs".
    """
    controls = [control for config in parsed_configs for control in config.values()]
    return any(list(control) != sorted(control, key=len) for control in controls)


def is_being_created(project: dict[str, Any], now: datetime) -> bool:
    """Create Project makes a draft when it opens. Save ends the draft, and then imports."""
    age = now - datetime.fromisoformat(project["created_at"])
    return bool(project["is_draft"]) and age < _LONGEST_PROJECT_CREATION


class Turns:
    """One process's share of the turns. `lock` is common to all processes."""

    def __init__(self, lock: Lock) -> None:
        self._lock = lock
        self._among_threads = threading.Lock()  # So that only one of them polls the other lock.
        self._burst_began_at = self._sent_at = self._ended_at = self._resumed_at = -math.inf
        self._locked_since = 0.0

    @contextmanager
    def take(self, is_import_near: Callable[[], bool]) -> Iterator[None]:
        """Hold the turn for one write."""
        asked_at = time.monotonic()
        with self._among_threads, self._lock():
            if time.monotonic() - self._burst_began_at >= _BURST_SECONDS:
                self._begin_burst(is_import_near)
            self._sent_at = time.monotonic()
            _waited.seconds += self._sent_at - asked_at
            try:
                yield
            finally:
                self._ended_at = time.monotonic()

    def stand_back(self) -> bool:
        """Keep the turn until a waiting import has tried again, as this write met a lock.

        Return False at once if the lock has lasted too long for that.
        """
        if self._sent_at - self._resumed_at > _SAME_LOCK_SECONDS:
            self._locked_since = self._sent_at
        locked_seconds = time.monotonic() - self._locked_since
        attempts = [seconds for seconds in _IMPORT_ATTEMPT_SECONDS if seconds > locked_seconds]
        if not attempts:
            self._resumed_at = -math.inf
            return False
        time.sleep(attempts[0] + _SECONDS_TO_IMPORT - locked_seconds)
        self._burst_began_at = self._resumed_at = time.monotonic()
        _waited.seconds += self._resumed_at - self._sent_at
        return True

    def _begin_burst(self, is_import_near: Callable[[], bool]) -> None:
        # On both sides of the pause, or a quick person could open Create Project and save unseen.
        _wait_for_import(is_import_near)
        if (pause := self._ended_at + _PAUSE_SECONDS - time.monotonic()) > 0:
            time.sleep(pause)
            _wait_for_import(is_import_near)
        self._burst_began_at = time.monotonic()


def _wait_for_import(is_near: Callable[[], bool]) -> None:
    if is_near():
        while is_near():
            time.sleep(_SECONDS_TO_IMPORT)
        time.sleep(_SECONDS_TO_IMPORT)
