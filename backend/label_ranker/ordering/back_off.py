"""Backs off when Label Studio is busy, as our rounds compete with annotators for its time."""

import time
from collections import deque
from statistics import fmean

# Set by judgement: no rest on a server with time to spare, and soon the most on a busy one.
_WRITES_REMEMBERED = 500  # The fastest of these stands for an idle server.
_RECENT_WRITES = 20  # Their mean stands for the server now.
_CALM_SLOWDOWN = 3  # Writes vary this much on a server with time to spare.
_REST_PER_SLOWDOWN = 8  # How steeply the rest grows beyond that, in lengths of the work.
_MOST_REST = 6  # In lengths of the work.
_LONGEST_REST_SECONDS = 5  # So that the order never stands still for long.
_FRESH_SECONDS = 120  # Older writes say nothing of how busy Label Studio is now.


class BackOff:
    """Tells how busy Label Studio is by the time of our writes, which are all the same work."""

    def __init__(self, strength: float) -> None:
        self._strength = strength
        self._seconds: deque[float] = deque(maxlen=_WRITES_REMEMBERED)
        self._written_at = 0.0

    def note_write(self, seconds: float) -> None:
        """Note how long one change of a priority took."""
        self._seconds.append(seconds)
        self._written_at = time.monotonic()

    @property
    def is_backing_off(self) -> bool:
        """Whether Label Studio is so busy that work is followed by a rest."""
        return self.rest_after(1) > 0

    def rest_after(self, work_seconds: float) -> float:
        """Give the seconds to rest after working for so long."""
        seconds = list(self._seconds)
        if not seconds or time.monotonic() - self._written_at > _FRESH_SECONDS:
            return 0
        slowdown = fmean(seconds[-_RECENT_WRITES:]) / min(seconds)
        times = min(max(_REST_PER_SLOWDOWN * (slowdown - _CALM_SLOWDOWN), 0), _MOST_REST)
        return self._strength * min(times * work_seconds, _LONGEST_REST_SECONDS)
