"""Turns an order into prediction scores. Label Studio serves the lowest score first.

0 ...... 0.01 ... 0.25 ................ 0.75 ........ 0.9 .......... 0.95 ........ 1
 reopened     head        <- deep retrains | refills ->  unreadable ->   shunned ->
"""

import math
from bisect import bisect_left
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import pairwise

_RESERVE_START = 0.75
_RESERVE_STEP = 1e-10
UNRANKED_START = 0.9
_SHUNNED_START = 0.95
_TASK_STEP = 1e-12
# About a hundred doubles, which leaves room to step past a score that is in use.
_SMALLEST_GAP = 1e-14


@dataclass(frozen=True)
class Band:
    """An open interval of scores. A new order ends just below `origin`, `step` apart."""

    low: float
    high: float
    origin: float
    step: float

    def __contains__(self, score: float) -> bool:
        return self.low < score < self.high


HEAD = Band(low=0.01, high=0.25, origin=0.125, step=1e-7)
RESERVE = Band(low=HEAD.high, high=1.0, origin=_RESERVE_START, step=_RESERVE_STEP)


def reserve_before(score: float) -> Band:
    """The part of the reserve that is served before `score`."""
    return Band(low=RESERVE.low, high=score, origin=score, step=RESERVE.step)


def reserve_priority(place: int) -> float:
    """The score of the `place`-th task ever appended to the reserve."""
    return _RESERVE_START + place * _RESERVE_STEP


def reserve_positions_up_to(score: float) -> int:
    """How many places must count as used for the next to come after `score`."""
    if not _RESERVE_START <= score < UNRANKED_START:
        return 0
    return math.ceil((score - _RESERVE_START) / _RESERVE_STEP) + 1


def unreadable_priority(task_id: int) -> float:
    return UNRANKED_START + task_id * _TASK_STEP


def shunned_priority(task_id: int) -> float:
    return _SHUNNED_START + task_id * _TASK_STEP


def reopened_priority(task_id: int) -> float:
    return task_id * _TASK_STEP


def assign_priorities(
    order: Sequence[int], current: Mapping[int, float], band: Band, in_use: Set[float]
) -> dict[int, float]:
    """Rising scores in `band` for `order`, keeping as many `current` ones as possible.

    Each changed score costs a write. No new score equals one in `in_use`.
    """
    usable = [(i, current[task]) for i, task in enumerate(order) if current.get(task, -1) in band]
    kept = _longest_rising(usable)
    scores = _fill_gaps(len(order), kept, band)
    if any(b - a < _SMALLEST_GAP for a, b in pairwise([band.low, *scores, band.high])):
        kept = {}
        scores = _fill_gaps(len(order), kept, band)
    return {
        task: score if i in kept else _next_free(score, in_use)
        for i, (task, score) in enumerate(zip(order, scores, strict=True))
    }


def _longest_rising(entries: list[tuple[int, float]]) -> dict[int, float]:
    """The longest subsequence of (place, score) entries with rising scores."""
    last_scores: list[float] = []
    lengths = []
    for _, score in entries:
        length = bisect_left(last_scores, score)
        last_scores[length : length + 1] = [score]
        lengths.append(length)
    rising: list[tuple[int, float]] = []
    for entry, length in zip(reversed(entries), reversed(lengths), strict=True):
        if length == len(last_scores) - len(rising) - 1:
            rising.append(entry)
    return dict(reversed(rising))


def _fill_gaps(count: int, kept: dict[int, float], band: Band) -> list[float]:
    anchors = list(kept.items()) or [(count, band.origin)]
    first, score = anchors[0]
    step = min(band.step, (score - band.low) / (first + 1))
    scores = [score - step * (first - i) for i in range(first)]
    for (place, score), (next_place, limit) in pairwise([*anchors, (count, band.high)]):
        if next_place > place:
            step = min(band.step, (limit - score) / (next_place - place))
            scores += [score + step * i for i in range(next_place - place)]
    return scores


def _next_free(score: float, in_use: Set[float]) -> float:
    while score in in_use:
        score = math.nextafter(score, 1.0)
    return score
