"""The gain of a row: how much it would add to its neighbours' cover, by their weights."""

from collections.abc import Callable

import numpy as np

from ranked_batch.arrays import Floats, Rows, row_dots, union
from ranked_batch.cores import by_blocks
from ranked_batch.spaces.nearest import Nearest
from ranked_batch.strategies.coverage.doubt import ModelDoubt
from ranked_batch.strategies.coverage.graph import Graph

LEAST_UNCERTAINTY = 1e-3  # Lets coverage decide where the model is certain. Set by judgement.


class WeightedCoverage:
    """The `Objective` of `auto`. Its rows are places in the graph's members."""

    leaders_growth = 1

    def __init__(self, graph: Graph, doubt: ModelDoubt, distances: Floats) -> None:
        """`distances` are the members' squared ones to the nearest row that covers them so far."""
        self._graph, self._doubt = graph, doubt
        self._uncertainty = (doubt.uncertainty + LEAST_UNCERTAINTY).astype(np.float32)
        self._weights = self._uncertainty**2
        if np.ptp(doubt.uncertainty):
            # Where rows are few, both the doubt and the gaps are great, and would count twice.
            self._weights *= graph.densities
        self._counts = doubt.counts.copy()
        self._nearest = Nearest(graph, graph.gap(distances))

    def bounds(self, rows: Rows) -> Floats:
        """Upper bounds on the rows' gains, from the cover that is known so far."""
        return by_blocks(lambda block: self._scorer(block)(), rows)

    def scores(self, rows: Rows, floor: float) -> Floats:
        """The rows' gains, once their neighbours' cover is brought up to date."""
        self._nearest.catch_up(self._exposed_neighbours(rows))
        return self.bounds(rows)

    def take(self, row: int) -> None:
        """Count a row as ranked: it covers its neighbours, and adds to its likely classes."""
        graph, nearest = self._graph, self._nearest
        nearest.extend([row])
        nearest.lower(*graph.incoming(row))
        nearest.lower(graph.neighbours[row], graph.gaps[row])
        self._counts[self._doubt.likely_classes[row]] += self._doubt.likelihoods[row]

    def follow(self, leaders: Rows) -> Callable[[int], Floats]:
        """A function from a pick's place among the leaders to their gains after it."""
        exposed = self._exposed_neighbours(leaders)
        between = self._graph.distances(leaders, exposed)
        scores_now = self._scorer(leaders)

        def scores_after(place: int) -> Floats:
            if len(exposed):
                self._nearest.lower(exposed, between[place])
            return scores_now()

        return scores_after

    def _exposed_neighbours(self, rows: Rows) -> Rows:
        """Those of the rows' neighbours whose cover a pick could improve from outside the graph.

        Once something within a row's own neighbourhood is taken, only another of its neighbours
        can be nearer, and `take` sees to those. That is why deep rankings are cheap.
        """
        near = union(len(self._uncertainty), self._graph.neighbours[rows])
        return near.compress(self._nearest.distances[near] > self._graph.radii[near])

    def _scorer(self, rows: Rows) -> Callable[[], Floats]:
        """Looks up once what no pick changes."""
        graph, doubt, uncovered = self._graph, self._doubt, self._nearest.distances
        neighbours, gaps = graph.neighbours[rows], graph.gaps[rows]
        resolution = graph.resolution[rows]
        weights = self._weights.take(neighbours) * self._uncertainty[rows, np.newaxis]
        classes, likelihoods = doubt.likely_classes[rows], doubt.likelihoods[rows]

        def scores() -> Floats:
            added = uncovered.take(neighbours)
            added -= gaps
            gains = row_dots(np.maximum(added, 0, out=added), weights)
            # A copy of a taken row adds nothing, whatever rounding says.
            gains *= uncovered.take(rows) > resolution
            return gains * row_dots(likelihoods, doubt.needs(self._counts).take(classes))

        return scores
