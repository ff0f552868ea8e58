"""Squared Euclidean distance by matrix products, kept accurate in float32."""

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import safe_sparse_dot

from ranked_batch.arrays import Floats, Matrix, Rows, row_dots, sample_rows, with_axis_for_zero_rows

OFFSET_SAMPLE = 500
LARGE_OFFSET = 8  # In median absolute deviations of the column.
UNIT_LENGTH_TOLERANCE = 0.01  # Wide enough for vectors that were stored as float16.
ROUNDING = 16 * np.finfo(np.float32).eps  # Of a distance, relative to the rows' squared length.


class SquaredEuclidean:
    def __init__(self, X: Matrix) -> None:
        if _holds_directions(X):
            # Left at the origin, an empty text would be nearer to every text than its neighbours.
            X = with_axis_for_zero_rows(X)
        self.vectors: Matrix = _without_offsets(X).astype(np.float32, copy=False)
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


def _without_offsets(X: Matrix) -> Matrix:
    """Centre the columns that sit far from zero, whose squares would swamp the differences."""
    sample = X[sample_rows(X.shape[0], OFFSET_SAMPLE, seed=0)]
    # Only a column that is mostly filled has a median other than zero, so sparse stays sparse.
    columns = np.flatnonzero(2 * (sample != 0).sum(axis=0) >= sample.shape[0])
    values = sample[:, columns].toarray() if sparse.issparse(X) else sample[:, columns]
    medians = np.median(values, axis=0)
    is_far = np.abs(medians) > LARGE_OFFSET * np.median(np.abs(values - medians), axis=0)
    if not is_far.any():
        return X
    offsets = np.zeros((1, X.shape[1]), X.dtype)
    offsets[0, columns[is_far]] = medians[is_far]
    if sparse.issparse(X):
        return X - sparse.csr_array(offsets)[np.zeros(X.shape[0], np.intp)]
    return X - offsets
