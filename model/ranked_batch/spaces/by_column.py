"""Chebyshev and Manhattan distance, scaled by the columns' ranges (Cardoso 2012, 3.7 and 3.10)."""

import numpy as np
from scipy import sparse

from ranked_batch.arrays import Floats, Matrix, Rows, dense
from ranked_batch.spaces.offsets import without_offsets


class _ByColumn:
    """The greatest or the sum of two rows' differences, column by column."""

    takes_greatest: bool

    def __init__(self, X: Matrix) -> None:
        X = without_offsets(X)
        ranges = dense(X.max(axis=0)).astype(np.float64) - dense(X.min(axis=0))
        divisors = ranges if self.takes_greatest else np.full_like(ranges, ranges.sum())
        divisors[divisors == 0] = 1
        if sparse.issparse(X):
            values = (X.data / divisors[X.indices]).astype(np.float32)
            self._scaled = sparse.csr_array((values, X.indices, X.indptr), shape=X.shape)
        else:
            self._scaled = np.divide(X, divisors, out=np.empty(X.shape, np.float32))

    def distances(self, rows: Rows, others: Rows) -> Floats:
        # Imported here, as Numba would slow the start of every other ranking.
        from ranked_batch.spaces.column_loops import column_distances

        return column_distances(self._scaled[rows], self._scaled[others], self.takes_greatest)

    def paired(self, rows: Rows, others: Rows) -> Floats:
        differences = abs(self._scaled[rows] - self._scaled[others])
        return dense(differences.max(axis=1) if self.takes_greatest else differences.sum(axis=1))


class Chebyshev(_ByColumn):
    takes_greatest = True


class Manhattan(_ByColumn):
    takes_greatest = False
