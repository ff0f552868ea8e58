"""Euclidean distance over the greatest between two rows (Cardoso 2012, equation 3.9)."""

import numpy as np
from sklearn.utils.extmath import safe_sparse_dot

from ranked_batch.arrays import Floats, Matrix, Rows, blocks, row_dots
from ranked_batch.spaces.offsets import without_offsets

EXACT_DIAMETER_UP_TO = 5_000
BLOCK = 512


class Euclidean:
    def __init__(self, X: Matrix) -> None:
        self._vectors = without_offsets(X)
        self._diameter = self._find_diameter() or 1.0

    def points(self, rows: Rows | slice) -> Matrix:
        # In float32, the root would turn the rounding of a copy's distance into 0.001.
        return self._vectors[rows].astype(np.float64, copy=False)

    def between(self, points: Matrix, others: Matrix) -> Floats:
        """The distances between any points within the pool's bounds, such as its centroids."""
        return _lengths(points, others) / self._diameter

    def distances(self, rows: Rows, others: Rows) -> Floats:
        return self.between(self.points(rows), self.points(others)).astype(np.float32)

    def paired(self, rows: Rows, others: Rows) -> Floats:
        differences = self.points(rows) - self.points(others)
        return (np.sqrt(row_dots(differences, differences)) / self._diameter).astype(np.float32)

    def _find_diameter(self) -> float:
        length = self._vectors.shape[0]
        if length <= EXACT_DIAMETER_UP_TO:
            points = self.points(slice(None))
            parts = blocks(length, BLOCK)
            return max(float(_lengths(points[part], points[: part.stop]).max()) for part in parts)
        # No two rows are further apart than their way through the mean.
        mean = self._vectors.mean(axis=0, dtype=np.float64)[np.newaxis]
        radii = np.vstack([_lengths(self.points(part), mean) for part in blocks(length, BLOCK)])
        return float(np.partition(radii.ravel(), -2)[-2:].sum())


def _lengths(points: Matrix, others: Matrix) -> Floats:
    squares: Floats = safe_sparse_dot(points, others.T, dense_output=True)
    squares *= -2
    squares += row_dots(points, points)[:, np.newaxis]
    squares += row_dots(others, others)
    return np.sqrt(squares.clip(min=0, out=squares), out=squares)
