"""Exact greedy selection for scores that only fall as picks are made.

An old score is then an upper bound. So only the leading rows are scored again, in blocks, and
picks are made among them for as long as no row outside could win.
"""

from collections.abc import Callable, Iterator
from typing import Protocol

import numpy as np

from ranked_batch.arrays import Floats, Rows, smallest, union

LEADERS = 96  # The rows that are scored again at once. It affects only speed; set by judgement.
TIE = 1e-5  # Scores from 0 to 1 that are this close are tied: well above float32's rounding.

Picks = Iterator[tuple[int, float]]


class Objective(Protocol):
    """The scores that greedy selection maximises. No pick may raise any of them."""

    leaders_growth: int  # How many times `LEADERS` it can follow cheaply, in a long ranking.

    def bounds(self, rows: Rows) -> Floats:
        """Cheap upper bounds on the rows' scores."""

    def scores(self, rows: Rows, floor: float) -> Floats:
        """The rows' scores, given every pick so far. Below `floor`, an upper bound will do."""

    def take(self, row: int) -> None:
        """Count a row as ranked."""

    def follow(self, leaders: Rows) -> Callable[[int], Floats]:
        """A quick way to score freshly scored rows again: call it with the place of each pick."""


def first_best(scores: Floats, tolerance: float) -> int:
    """The first place whose score is within `tolerance` of the best."""
    best = scores.argmax()
    return int((scores >= scores[best] - tolerance).argmax() if tolerance else best)


def greedy_picks(objective: Objective, rows: Rows, tolerance: float = 0) -> Picks:
    """Yield every row with its score, best first. A tie goes to the row listed first."""
    bounds, count = objective.bounds(rows), LEADERS
    while len(rows):
        leaders = _score_leaders(objective, rows, bounds, count, tolerance)
        count = min(3 * count, objective.leaders_growth * LEADERS)
        scores = bounds[leaders]
        bounds[leaders] = -np.inf
        # At each place, the best that any row outside the leaders could score up to there.
        best_so_far = np.maximum.accumulate(bounds)
        scores_after = None
        while True:
            best, place = scores[scores.argmax()], first_best(scores, tolerance)
            if best < best_so_far[-1] or best_so_far[leaders[place]] >= best - tolerance:
                break
            row = int(rows[leaders[place]])
            yield row, float(scores[place])
            # Not before: a caller that wants one pick has stopped by now.
            scores_after = scores_after or objective.follow(rows[leaders])
            objective.take(row)
            scores[place] = -np.inf
            np.minimum(scores, scores_after(place), out=scores)
        bounds[leaders] = scores
        is_left = bounds > -np.inf
        rows, bounds = rows[is_left], bounds[is_left]


def _score_leaders(
    objective: Objective, rows: Rows, bounds: Floats, count: int, tolerance: float
) -> Rows:
    """Tighten `bounds` until the leading ones are true scores, and return their places."""
    contenders, fresh = np.arange(len(rows)), np.empty(0, np.intp)
    reach, floor = 2 * count, -np.inf
    while True:
        leading = _leading(bounds[contenders], reach, tolerance)
        stale = contenders[leading]
        bounds[stale] = objective.scores(rows[stale], floor)
        fresh = np.sort(np.append(fresh, stale))
        leaders = fresh[_leading(bounds[fresh], count, tolerance)]
        floor = float(min(bounds[leaders].min(), bounds[leaders].max() - tolerance))
        contenders = np.delete(contenders, leading)
        contenders = contenders[bounds[contenders] >= floor]
        if not len(contenders):
            return leaders
        reach *= 4


def _leading(bounds: Floats, count: int, tolerance: float) -> Rows:
    """The places of the highest bounds, and of the first ones that tie for the lead."""
    tied = np.flatnonzero(bounds >= bounds.max() - tolerance)
    return union(len(bounds), smallest(-bounds, count), tied[:count])
