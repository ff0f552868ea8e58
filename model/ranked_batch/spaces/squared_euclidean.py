"""Squared Euclidean distance by matrix products, kept accurate in float32."""

import numpy as np
from sklearn.utils.extmath import safe_sparse_dot

from ranked_batch.arrays import Floats, Matrix, Rows, row_dots, with_axis_for_zero_rows
from ranked_batch.spaces.offsets import without_offsets

UNIT_LENGTH_TOLERANCE = 0.01  # Wide enough for vectors that were stored as float16.
ROUNDING = 16 * np.finfo(np.float32).eps  # Of a distance, relative to the rows' squared length.


class SquaredEuclidean:
    def __init__(self, X: Matrix) -> None:
        if _holds_directions(X):
            # Left at the origin, an empty text would be nearer to every text than its neighbours.
            X = with_axis_for_zero_rows(X)
        self.vectors: Matrix = without_offsets(X).astype(np.float32, copy=False)
        self._squares = row_dots(self.vectors, self.vectors)
        # A distance from a row that is no greater than this cannot be told from zero.
        self.resolution: Floats = ROUNDING * self._squares

    def distances(self, rows: Rows, others: Rows) -> Floats:
        result: Floats = safe_sparse_dot(
            self.vectors[rows], self.vectors[others].T, dense_output=True
        )
        result *= -2
        result += self._squares[rows, np.newaxis]
        result += self._squares[others]
        return result

    def paired(self, rows: Rows, others: Rows) -> Floats:
        differences = self.vectors[rows] - self.vectors[others]
        return row_dots(differences, differences)


def _holds_directions(X: Matrix) -> bool:
    squares = row_dots(X, X)
    return np.allclose(squares[squares > 0], 1, atol=UNIT_LENGTH_TOLERANCE)
