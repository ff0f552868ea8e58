"""`ranked-batch`: Cardoso, Ranked Batch-Mode Active Learning (2012), algorithms 1 and 5 to 7."""

from collections.abc import Callable

import numpy as np

from ranked_batch.arrays import Floats, Rows, blocks, sample_rows
from ranked_batch.estimators.knn import knn
from ranked_batch.greedy import Picks, first_best, greedy_picks
from ranked_batch.memory import Memory
from ranked_batch.nearest import TILE, NearestTaken
from ranked_batch.spaces import SpaceType
from ranked_batch.spaces.base import Space
from ranked_batch.strategies.base import Request, Strategy
from ranked_batch.uncertainty import least_confident

TIE = 1e-5
COLD_START_SAMPLE = 5_000


class DistanceAndUncertainty:
    """Equation 3.1, with the alpha of equation 3.6 held for the whole ranking."""

    def __init__(self, request: Request, space: Space) -> None:
        length, labelled = len(request.memory), request.labelled
        to_labelled = request.memory.distances_to_labelled(space, labelled)
        self._space = space
        self._taken = NearestTaken(space, to_labelled.clip(max=1))
        self._alpha = (length - len(labelled)) / length
        self._uncertainty_of = request.fit_uncertainty(least_confident, without_model=0)
        # Alpha is mostly near 1, so few rows get near enough to the lead to need a prediction.
        # Until then, 1 is their bound.
        self._uncertainty = np.ones(length, np.float32)
        self._is_predicted = np.zeros(length, bool)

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


def prepare(memory: Memory, similarity: SpaceType, seed: int) -> Space:
    return memory.space(similarity)


def picks(request: Request) -> Picks:
    space = prepare(request.memory, request.similarity, request.seed)
    objective = DistanceAndUncertainty(request, space)
    candidates = request.candidates
    for row in request.chosen:
        objective.take(row)
    if not len(request.labelled) and not len(request.chosen):
        remoteness = request.memory.once(
            ("remoteness", space, request.seed),
            lambda: _remoteness(space, len(request.memory), request.seed),
        )
        first = int(candidates[first_best(-remoteness[candidates], TIE)])
        yield first, 1.0  # Alpha is 1, and there is nothing yet to be similar to.
        objective.take(first)
        candidates = candidates[candidates != first]
    yield from greedy_picks(objective, candidates, TIE)


def _remoteness(space: Space, length: int, seed: int) -> Floats:
    """One minus each row's mean similarity to the other rows (algorithm 7)."""
    rows = np.arange(length)
    sample = sample_rows(length, COLD_START_SAMPLE, seed)
    totals = [space.distances(rows[block], sample).sum(axis=1) for block in blocks(length, TILE)]
    # A row adds nothing to its own total, so it is left out of the count too.
    others = len(sample) - np.isin(rows, sample)
    return np.asarray(np.concatenate(totals) / others.clip(min=1))


STRATEGY = Strategy(picks, prepare, estimator=knn)
