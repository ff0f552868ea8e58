"""The kernel between the rows of a working set and their neighbours. It needs no labels."""

import numpy as np
from scipy import sparse

from ranked_batch.arrays import Floats, Rows
from ranked_batch.estimators.kernel_ridge import kernel_width
from ranked_batch.spaces.squared_euclidean import SquaredEuclidean
from ranked_batch.strategies.coverage.neighbours import nearest_neighbours

NEIGHBOURS = 64  # The rows that each can cover. Fewer or more did no better in benchmarks/savings.
WIDTH_SAMPLE = 1_000  # The rows that the kernel's width is taken from. Set by judgement.
LEAST_SPREAD = 0.1  # Bounds the density of a heap of copies. Chosen in benchmarks/savings.


class Graph:
    """Each member's nearest members, and a `Space` over their places in `members`.

    Its distance is the gap, one minus the kernel, which keeps its precision for close rows.
    """

    def __init__(self, space: SquaredEuclidean, members: Rows, seed: int) -> None:
        self.space, self.members = space, members
        sample = members[:WIDTH_SAMPLE]
        self._width = kernel_width(space.distances(sample, sample), space.resolution[sample])
        self.neighbours, distances = nearest_neighbours(space, members, NEIGHBOURS, seed)
        self.gaps = self.gap(distances)
        self.radii = self.gaps.max(axis=1)
        spread = self.radii / (np.median(self.radii) or 1)
        self.densities = (spread + LEAST_SPREAD) ** -0.5
        self.resolution = self.gap(space.resolution[members])
        length, count = self.neighbours.shape
        starts = np.arange(length + 1) * count
        by_neighbour = sparse.csr_array(
            (self.gaps.ravel(), self.neighbours.ravel(), starts), shape=(length, length)
        ).tocsc()
        self._sources, self._source_gaps = by_neighbour.indices, by_neighbour.data
        self._starts = by_neighbour.indptr.tolist()

    def incoming(self, row: int) -> tuple[Rows, Floats]:
        """The rows that have this one as a neighbour, and their gaps to it."""
        edges = slice(self._starts[row], self._starts[row + 1])
        return self._sources[edges], self._source_gaps[edges]

    def gap(self, squared_distances: Floats) -> Floats:
        """Turn squared distances into gaps: 0 for a copy, and nearly 1 for a far row."""
        return np.asarray(-np.expm1(squared_distances / -self._width))

    def distances(self, rows: Rows, others: Rows) -> Floats:
        """The gap from each of `rows` to each of `others`."""
        return self.gap(self.space.distances(self.members[rows], self.members[others]))

    def paired(self, rows: Rows, others: Rows) -> Floats:
        """The gap from each of `rows` to the one of `others` in the same place."""
        return self.gap(self.space.paired(self.members[rows], self.members[others]))
