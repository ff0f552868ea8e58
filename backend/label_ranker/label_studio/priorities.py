"""Turns an order into priorities: the scores of our slots. The lowest is served first.

0 ...... 0.01 ... 0.25 ................ 0.75 ........ 0.9 .......... 0.95 ........ 1
 reopened     head        <- deep retrains | refills ->  unreadable ->   shunned ->
"""

import math
from bisect import bisect_left
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import pairwise

# The bands are far wider than any order needs, so these are simply round numbers.
_RESERVE_START = 0.75  # Refills count up from here, and deep retrains down.
_RESERVE_STEP = 1e-10  # It leaves room for 1.5 billion refilled slots.
UNRANKED_START = 0.9  # Tasks that cannot be read start here.
_SHUNNED_START = 0.95  # Tasks that everyone skips start here.
_TASK_STEP = 1e-12  # Outside the ranking, tasks go by id. Ids up to 10 billion fit a band.
_SMALLEST_GAP = 1e-14  # About a hundred doubles, to step past a priority that is in use.


@dataclass(frozen=True)
class Band:
    """An open interval of priorities. A new order ends just below `origin`, `step` apart."""

    low: float
    high: float
    origin: float
    step: float

    def __contains__(self, priority: float) -> bool:
        return self.low < priority < self.high


HEAD = Band(low=0.01, high=0.25, origin=0.125, step=1e-7)
RESERVE = Band(low=HEAD.high, high=1.0, origin=_RESERVE_START, step=_RESERVE_STEP)


def reserve_before(priority: float) -> Band:
    """Give the part of the reserve that is served before this priority."""
    return Band(low=RESERVE.low, high=priority, origin=priority, step=RESERVE.step)


def reserve_priority(position: int) -> float:
    """Give the priority of the slot that is appended to the reserve at this position."""
    return _RESERVE_START + position * _RESERVE_STEP


def reserve_positions_up_to(priority: float) -> int:
    """Tell how many positions must count as used for the next to come after this priority."""
    if not _RESERVE_START <= priority < UNRANKED_START:
        return 0
    return math.ceil((priority - _RESERVE_START) / _RESERVE_STEP) + 1


def unreadable_priority(task_id: int) -> float:
    """Give the priority of a task that cannot be read: after all that are ranked."""
    return UNRANKED_START + task_id * _TASK_STEP


def shunned_priority(task_id: int) -> float:
    """Give the priority of a task that everyone skips: last of all."""
    return _SHUNNED_START + task_id * _TASK_STEP


def reopened_priority(task_id: int) -> float:
    """Give the priority of a task that needs another vote: before the head."""
    return task_id * _TASK_STEP


def assign_priorities(
    order: Sequence[int], current: Mapping[int, float], band: Band, in_use: Set[float]
) -> dict[int, float]:
    """Give `order` rising priorities in `band`, keeping as many `current` ones as possible.

    Each changed priority costs a write. No new one equals one that is `in_use`.
    """
    usable = [(i, current[task]) for i, task in enumerate(order) if current.get(task, -1) in band]
    kept = _longest_rising(usable)
    priorities = _fill_gaps(len(order), kept, band)
    if any(b - a < _SMALLEST_GAP for a, b in pairwise([band.low, *priorities, band.high])):
        kept = {}
        priorities = _fill_gaps(len(order), kept, band)
    return {
        task: priority if i in kept else _next_free(priority, in_use)
        for i, (task, priority) in enumerate(zip(order, priorities, strict=True))
    }


def _longest_rising(entries: list[tuple[int, float]]) -> dict[int, float]:
    """Find the longest subsequence of (position, priority) entries whose priorities rise."""
    ends: list[float] = []
    lengths = []
    for _, priority in entries:
        length = bisect_left(ends, priority)
        ends[length : length + 1] = [priority]
        lengths.append(length)
    rising: list[tuple[int, float]] = []
    for entry, length in zip(reversed(entries), reversed(lengths), strict=True):
        if length == len(ends) - len(rising) - 1:
            rising.append(entry)
    return dict(reversed(rising))


def _fill_gaps(count: int, kept: dict[int, float], band: Band) -> list[float]:
    anchors = list(kept.items()) or [(count, band.origin)]
    first, priority = anchors[0]
    step = min(band.step, (priority - band.low) / (first + 1))
    priorities = [priority - step * (first - i) for i in range(first)]
    for (position, priority), (next_position, limit) in pairwise([*anchors, (count, band.high)]):
        if next_position > position:
            step = min(band.step, (limit - priority) / (next_position - position))
            priorities += [priority + step * i for i in range(next_position - position)]
    return priorities


def _next_free(priority: float, in_use: Set[float]) -> float:
    while priority in in_use:
        priority = math.nextafter(priority, 1.0)
    return priority
