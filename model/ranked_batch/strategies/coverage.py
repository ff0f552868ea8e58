"""`auto`: pick the row that is close to the most uncertain rows that nothing covers yet.

The idea follows Bae et al., MaxHerding and Uncertainty Herding (arXiv 2407.12212, 2412.20644).
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from ranked_batch.arrays import Floats, Rows, blocks, row_dots, sample_rows
from ranked_batch.greedy import Picks, greedy_picks
from ranked_batch.memory import Memory
from ranked_batch.nearest import TILE, NearestTaken
from ranked_batch.neighbours import nearest_neighbours
from ranked_batch.request import Request
from ranked_batch.spaces import SpaceType
from ranked_batch.spaces.squared_euclidean import SquaredEuclidean
from ranked_batch.strategies.base import Strategy

NEIGHBOURS = 64
WIDTH_SAMPLE = 1_000
WEIGHT_POWER = 3
LEAST_WEIGHT = 1e-9  # Where the model is certain, coverage alone still decides.


class Graph:
    """The kernel between each row and its neighbours. None of it depends on labels."""

    def __init__(self, space: SquaredEuclidean, seed: int) -> None:
        self.space = space
        self._width = _kernel_width(space, seed)
        self.neighbours, self.distances = nearest_neighbours(space, NEIGHBOURS, seed)
        self.gaps = self.gap(self.distances)
        self.radii = self.distances.max(axis=1)
        length, count = self.neighbours.shape
        starts = np.arange(length + 1) * count
        # Column i lists the rows that have i as a neighbour.
        self.incoming = sparse.csr_array(
            (self.distances.ravel(), self.neighbours.ravel(), starts), shape=(length, length)
        ).tocsc()

    def gap(self, distances: Floats) -> Floats:
        """One minus the kernel, which unlike the kernel keeps its precision for close rows."""
        return np.asarray(-np.expm1(distances / -self._width))


class WeightedCoverage:
    """The gain of a row: how much it would add to its neighbours' cover, by their weights."""

    def __init__(self, request: Request, graph: Graph) -> None:
        uncertainty_of = request.fit_uncertainty(without_model=1)
        uncertainty = uncertainty_of(np.arange(len(request.memory)))
        self._weights = (uncertainty**WEIGHT_POWER).astype(np.float32)
        self._weights += LEAST_WEIGHT
        self._graph = graph
        self._taken = NearestTaken(
            graph.space, request.memory.distances_to_labelled(graph.space, request.labelled)
        )

    def bounds(self, rows: Rows) -> Floats:
        return np.concatenate([self._gains(rows[block]) for block in blocks(len(rows), TILE)])

    def scores(self, rows: Rows) -> Floats:
        self._taken.catch_up(self._exposed_neighbours(rows))
        return self.bounds(rows)

    def take(self, row: int) -> None:
        self._taken.add(row)
        graph = self._graph
        edges = slice(*graph.incoming.indptr[row : row + 2])
        self._taken.lower(graph.incoming.indices[edges], graph.incoming.data[edges])
        self._taken.lower(graph.neighbours[row], graph.distances[row])

    def follow(self, leaders: Rows) -> Callable[[int], Floats]:
        exposed = self._exposed_neighbours(leaders)
        between = self._graph.space.distances(leaders, exposed)

        def gains_after(place: int) -> Floats:
            self._taken.lower(exposed, between[place])
            return self._gains(leaders)

        return gains_after

    def _exposed_neighbours(self, rows: Rows) -> Rows:
        """Those of the rows' neighbours whose cover a pick could improve from outside the graph.

        Once something within a row's own neighbourhood is taken, only another of its neighbours
        can be nearer, and `take` sees to those. That is why deep rankings are cheap.
        """
        is_neighbour = np.zeros(len(self._weights), bool)
        is_neighbour[self._graph.neighbours[rows]] = True
        return np.flatnonzero(is_neighbour & (self._taken.distances > self._graph.radii))

    def _gains(self, rows: Rows) -> Floats:
        graph, distances = self._graph, self._taken.distances
        neighbours = graph.neighbours[rows]
        added = (graph.gap(distances.take(neighbours)) - graph.gaps[rows]).clip(min=0)
        gains = row_dots(added, self._weights.take(neighbours))
        # A copy of a taken row adds nothing, whatever rounding says.
        gains[distances[rows] <= graph.space.resolution[rows]] = 0
        return gains


def prepare(memory: Memory, similarity: SpaceType, seed: int) -> Graph:
    return memory.once((Graph, seed), lambda: Graph(memory.space(SquaredEuclidean), seed))


def picks(request: Request) -> Picks:
    graph = prepare(request.memory, request.similarity, request.seed)
    objective = WeightedCoverage(request, graph)
    for row in request.chosen:
        objective.take(row)
    return greedy_picks(objective, request.shuffled_candidates)


def _kernel_width(space: SquaredEuclidean, seed: int) -> float:
    """Half the median squared distance, leaving out copies so that it is never zero."""
    sample = sample_rows(space.vectors.shape[0], WIDTH_SAMPLE, seed)
    distances = space.distances(sample, sample)
    distinct = distances[distances > space.resolution[sample]]
    return float(np.median(distinct)) / 2 if len(distinct) else 1.0


STRATEGY = Strategy(picks=picks, uses=("estimator", "score"), prepare=prepare, score="margin")
