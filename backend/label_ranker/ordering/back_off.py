"""Backs off when Label Studio is busy, as our rounds compete with annotators for its time."""

import time
from collections import deque
from statistics import fmean

_WRITES_REMEMBERED = 500
_RECENT_WRITES = 20
# Writes vary this much on a server with time to spare.
_CALM_SLOWDOWN = 3
_REST_PER_SLOWDOWN = 8
_MOST_REST = 6  # In lengths of the work.
_LONGEST_REST_SECONDS = 5
# Writes from longer ago than this say nothing of how busy Label Studio is now.
_FRESH_SECONDS = 120


class BackOff:
    """A score change is the same work in any project, so its time shows how long calls queue."""

    def __init__(self, strength: float) -> None:
        self._strength = strength
        self._seconds: deque[float] = deque(maxlen=_WRITES_REMEMBERED)
        self._written_at = 0.0

    def note_write(self, seconds: float) -> None:
        self._seconds.append(seconds)
        self._written_at = time.monotonic()

    @property
    def is_backing_off(self) -> bool:
        return self.rest_after(1) > 0

    def rest_after(self, work_seconds: float) -> float:
        seconds = list(self._seconds)
        if not seconds or time.monotonic() - self._written_at > _FRESH_SECONDS:
            return 0
        slowdown = fmean(seconds[-_RECENT_WRITES:]) / min(seconds)
        times = min(max(_REST_PER_SLOWDOWN * (slowdown - _CALM_SLOWDOWN), 0), _MOST_REST)
        return self._strength * min(times * work_seconds, _LONGEST_REST_SECONDS)
