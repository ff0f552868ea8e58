"""The greedy objective that the thesis and Brinker share (Cardoso 2012, 3.1 and 4.12)."""

from collections.abc import Callable

import numpy as np

from ranked_batch.arrays import Floats, Rows, UncertaintyOf
from ranked_batch.spaces.nearest import Nearest
from ranked_batch.strategies.request import Request

ROUNDING = 1e-6  # A margin for float32's error, so that no row that could lead is dropped.


class DistanceAndUncertainty:
    """Alpha times the distance to the nearest taken row, plus 1 - alpha times the uncertainty."""

    leaders_growth = 6

    def __init__(
        self, request: Request, uncertainty_of: UncertaintyOf, to_labelled: Nearest | None = None
    ) -> None:
        length = len(request.memory)
        self._space = request.memory.space(request.similarity)
        self._to_ranked = Nearest(self._space, np.ones(length, np.float32))
        self._to_ranked.extend(request.chosen)
        self._to_labelled = to_labelled
        self._alpha = request.alpha
        self._uncertainty_of = uncertainty_of
        # Alpha is mostly near 1, so few rows get near enough to the lead to need a prediction.
        # Until then, 1 is their bound.
        self._uncertainty = np.ones(length, np.float32)
        self._is_predicted = np.zeros(length, bool)

    def bounds(self, rows: Rows) -> Floats:
        """Upper bounds on the rows' scores, from what has been measured so far."""
        distances = self._to_ranked.distances[rows]
        if self._to_labelled:
            np.minimum(distances, self._to_labelled.distances[rows], out=distances)
        return self._score(rows, distances)

    def scores(self, rows: Rows, floor: float) -> Floats:
        """The rows' scores, measured only as far as they could still reach `floor`."""
        # Each step is taken only for the rows that the steps before it leave in the running.
        running = rows
        for nearest in filter(None, [self._to_labelled, self._to_ranked]):
            needed = floor - ROUNDING - (1 - self._alpha) * self._uncertainty[running]
            nearest.catch_up(running, np.where(needed > 0, needed / max(self._alpha, ROUNDING), -1))
            running = running[self.bounds(running) >= floor]
        new = running[~self._is_predicted[running]]
        self._uncertainty[new] = self._uncertainty_of(new)
        self._is_predicted[new] = True
        return self.bounds(rows)

    def take(self, row: int) -> None:
        """Count a row as ranked, so that rows like it score less."""
        self._to_ranked.extend([row])

    def follow(self, leaders: Rows) -> Callable[[int], Floats]:
        """A function from a pick's place among the leaders to their scores against it alone."""
        return self._score(leaders, self._space.distances(leaders, leaders)).__getitem__

    def _score(self, rows: Rows, distances: Floats) -> Floats:
        uncertainty = self._uncertainty[rows]
        return np.asarray(self._alpha * distances.clip(min=0) + (1 - self._alpha) * uncertainty)
