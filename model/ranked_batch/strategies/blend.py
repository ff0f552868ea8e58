"""The greedy objective that the thesis and Brinker share (Cardoso 2012, 3.1 and 4.12)."""

from collections.abc import Callable

import numpy as np

from ranked_batch.arrays import Floats, Rows
from ranked_batch.nearest import NearestTaken
from ranked_batch.request import Request
from ranked_batch.scores.base import Scorer


class DistanceAndUncertainty:
    """Alpha times the distance to the nearest taken row, plus 1 - alpha times the uncertainty."""

    def __init__(self, request: Request, uncertainty_of: Scorer, distances: Floats) -> None:
        self._space = request.memory.space(request.similarity)
        self._taken = NearestTaken(self._space, distances.clip(max=1))
        self._alpha = request.alpha
        self._uncertainty_of = uncertainty_of
        # Alpha is mostly near 1, so few rows get near enough to the lead to need a prediction.
        # Until then, 1 is their bound.
        self._uncertainty = np.ones(len(distances), np.float32)
        self._is_predicted = np.zeros(len(distances), bool)
        for row in request.chosen:
            self.take(row)

    def bounds(self, rows: Rows) -> Floats:
        return self._score(rows, self._taken.distances[rows])

    def scores(self, rows: Rows) -> Floats:
        new = rows[~self._is_predicted[rows]]
        self._uncertainty[new] = self._uncertainty_of(new)
        self._is_predicted[new] = True
        self._taken.catch_up(rows)
        return self.bounds(rows)

    def take(self, row: int) -> None:
        self._taken.add(row)

    def follow(self, leaders: Rows) -> Callable[[int], Floats]:
        between = self._space.distances(leaders, leaders)
        return lambda place: self._score(leaders, between[place])

    def _score(self, rows: Rows, distances: Floats) -> Floats:
        uncertainty = self._uncertainty[rows]
        return np.asarray(self._alpha * distances.clip(min=0) + (1 - self._alpha) * uncertainty)
