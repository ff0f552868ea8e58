"""Euclidean distance over the greatest between two rows (Cardoso 2012, equation 3.9)."""

import numpy as np

from ranked_batch.arrays import Floats, Matrix, Rows, blocks, sample_rows, squared_lengths
from ranked_batch.cores import by_blocks, on_all_cores
from ranked_batch.spaces.centred import Centred
from ranked_batch.spaces.squared_euclidean import squared_distances

EXACT_DIAMETER_UP_TO = 5_000  # Rows; with more, a bound is cheaper. Set by judgement.
BLOCK = 512  # The rows that are measured at once, which bounds the memory. Set by judgement.


class Euclidean:
    """The straight-line distance, scaled so that no two rows are more than 1 apart."""

    def __init__(self, X: Matrix) -> None:
        self._centred = Centred(X)
        self._diameter = self._find_diameter(np.arange(X.shape[0])) or 1.0

    def points(self, rows: Rows) -> Matrix:
        """The rows' coordinates, without large offsets."""
        # In float32, the root would turn the rounding of a copy's distance into 0.001.
        return self._centred.take(rows, np.float64)

    def between(self, points: Matrix, others: Matrix) -> Floats:
        """The distances between any points within the pool's bounds, such as its centroids."""
        return _lengths(points, others) / self._diameter

    def distances(self, rows: Rows, others: Rows) -> Floats:
        """The distance from each of `rows` to each of `others`."""
        return self.between(self.points(rows), self.points(others)).astype(np.float32)

    def paired(self, rows: Rows, others: Rows) -> Floats:
        """The distance from each of `rows` to the one of `others` in the same place."""
        differences = self.points(rows) - self.points(others)
        return (np.sqrt(squared_lengths(differences)) / self._diameter).astype(np.float32)

    def _find_diameter(self, rows: Rows) -> float:
        points = self.points(rows[sample_rows(len(rows), EXACT_DIAMETER_UP_TO, seed=0)])
        if len(rows) <= EXACT_DIAMETER_UP_TO:
            parts = blocks(len(rows), BLOCK)
            widest = on_all_cores(lambda p: _lengths(points[p], points[: p.stop]).max(), parts)
            return float(max(widest))
        # No two rows are further apart than their way through the middle.
        middle = points.mean(axis=0)[np.newaxis]
        radii = by_blocks(lambda block: _lengths(self.points(block), middle)[:, 0], rows)
        return float(np.partition(radii, -2)[-2:].sum())


def _lengths(points: Matrix, others: Matrix) -> Floats:
    squares = squared_distances(points, others)
    return np.sqrt(squares.clip(min=0, out=squares), out=squares)
