"""Euclidean distance over the greatest between two rows (Cardoso 2012, equation 3.9)."""

import numpy as np

from ranked_batch.arrays import (
    Floats,
    Matrix,
    Rows,
    blocks,
    sample_rows,
    squared_distances,
    squared_lengths,
)
from ranked_batch.cores import by_blocks, on_all_cores
from ranked_batch.spaces.centred import Centred

EXACT_DIAMETER_UP_TO = 5_000
BLOCK = 512


class Euclidean:
    def __init__(self, X: Matrix) -> None:
        self._centred = Centred(X)
        self._diameter = self._find_diameter(np.arange(X.shape[0])) or 1.0

    def points(self, rows: Rows) -> Matrix:
        # In float32, the root would turn the rounding of a copy's distance into 0.001.
        return self._centred.take(rows, np.float64)

    def between(self, points: Matrix, others: Matrix) -> Floats:
        """The distances between any points within the pool's bounds, such as its centroids."""
        return _lengths(points, others) / self._diameter

    def distances(self, rows: Rows, others: Rows) -> Floats:
        return self.between(self.points(rows), self.points(others)).astype(np.float32)

    def paired(self, rows: Rows, others: Rows) -> Floats:
        differences = self.points(rows) - self.points(others)
        return (np.sqrt(squared_lengths(differences)) / self._diameter).astype(np.float32)

    def _find_diameter(self, rows: Rows) -> float:
        points = self.points(rows[sample_rows(len(rows), EXACT_DIAMETER_UP_TO, seed=0)])
        if len(rows) <= EXACT_DIAMETER_UP_TO:
            return max(
                on_all_cores(
                    lambda part: float(_lengths(points[part], points[: part.stop]).max()),
                    blocks(len(rows), BLOCK),
                )
            )
        # No two rows are further apart than their way through the middle.
        middle = points.mean(axis=0)[np.newaxis]
        radii = by_blocks(lambda block: _lengths(self.points(block), middle)[:, 0], rows)
        return float(np.partition(radii, -2)[-2:].sum())


def _lengths(points: Matrix, others: Matrix) -> Floats:
    squares = squared_distances(points, others)
    return np.sqrt(squares.clip(min=0, out=squares), out=squares)
