"""Spaces our writes to a Label Studio that runs on SQLite, so that people's imports get through.

There, an import that meets another write fails, and Label Studio tries it again 3, 9, 21, 45...
seconds after the first attempt. We write in bursts, each followed by a pause that the next attempt
falls in. That is too late for an import from a page, which keeps the database locked while it
waits. So from the moment that its file is uploaded, we do not write at all.

All threads and processes write in turn, and whoever pauses keeps the turn, so all of them pause.
"""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

from label_ranker.base.locks import Lock
from label_ranker.errors import Problem

# From Label Studio's source. The wait after each attempt is 3 s longer than the time before it.
_IMPORT_ATTEMPT_SECONDS = (3, 9, 21, 45)
# Half a second on either side of the first wait.
_BURST_SECONDS, _PAUSE_SECONDS = 2.5, 3.5
# By judgement, less than anyone needs between uploading a file and pressing Import.
_SECONDS_BETWEEN_LOOKS = 0.3
# A closed browser tab leaves its upload for ever. This stays below the 90 s after which a slot that
# we are waiting to send would count as lost.
_LONGEST_WAIT_SECONDS = 70

_seconds_waited = ContextVar("seconds_waited", default=0.0)


def working_time() -> float:
    """A monotonic clock that stops while this thread waits for its turn, to time writes by."""
    return time.monotonic() - _seconds_waited.get()


class Turns:
    """One process's share of the turns. `lock` is common to all processes."""

    def __init__(self, lock: Lock) -> None:
        self._lock = lock
        self._among_threads = threading.Lock()  # So that only one of them polls the other lock.
        self._burst_began_at = self._sent_at = self._ended_at = self._look_at = -math.inf
        self._locked_since = math.inf

    @contextmanager
    def take(self, watch_uploads: Callable[[], Iterator[None]]) -> Iterator[None]:
        """Hold the turn for one write, once no import is near."""
        asked_at = working_time()
        with self._among_threads, self._lock():
            if time.monotonic() - self._burst_began_at >= _BURST_SECONDS:
                time.sleep(max(self._ended_at + _PAUSE_SECONDS - time.monotonic(), 0))
            if time.monotonic() >= self._look_at:
                self._wait_for_import(watch_uploads)
            if time.monotonic() - self._ended_at > _IMPORT_ATTEMPT_SECONDS[0]:
                self._burst_began_at = time.monotonic()
            _seconds_waited.set(time.monotonic() - asked_at)
            self._sent_at = time.monotonic()
            yield

    def stand_back(self, *, was_locked: bool) -> bool:
        """End a write, and if an import may have failed twice by now, wait for its next attempt.

        Return False at once if the database has been locked for too long to wait for.
        """
        self._ended_at = time.monotonic()
        self._locked_since = min(self._locked_since, self._sent_at) if was_locked else math.inf
        busy_seconds = self._ended_at - min(self._burst_began_at, self._locked_since)
        if was_locked and busy_seconds > _LONGEST_WAIT_SECONDS:
            self._locked_since = math.inf
            return False
        if missed := [seconds for seconds in _IMPORT_ATTEMPT_SECONDS if seconds < busy_seconds]:
            time.sleep(missed[-1] + _PAUSE_SECONDS)
            _seconds_waited.set(_seconds_waited.get() + time.monotonic() - self._sent_at)
        return True

    def _wait_for_import(self, watch_uploads: Callable[[], Iterator[None]]) -> None:
        give_up_at = time.monotonic() + _LONGEST_WAIT_SECONDS
        # A look that fails must not fail the write, which finds out for itself what is wrong.
        with suppress(Problem):
            for _ in watch_uploads():
                time.sleep(_PAUSE_SECONDS)
                if time.monotonic() >= give_up_at:
                    # A whole burst follows, or endless uploads would leave annotators with no task.
                    self._look_at = time.monotonic() + _BURST_SECONDS
                    return
        self._look_at = time.monotonic() + _SECONDS_BETWEEN_LOOKS
