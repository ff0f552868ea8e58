"""Chebyshev and Manhattan distance, scaled by the columns' ranges (Cardoso 2012, 3.7 and 3.10)."""

import numpy as np
from scipy import sparse

from ranked_batch.arrays import Floats, Matrix, Rows, dense
from ranked_batch.spaces.centred import Centred


class _ByColumn:
    """The greatest or the sum of two rows' differences, column by column."""

    takes_greatest: bool

    def __init__(self, X: Matrix) -> None:
        self._centred = Centred(X)
        ranges = dense(X.max(axis=0)).astype(np.float64) - dense(X.min(axis=0))
        divisors = ranges if self.takes_greatest else np.full_like(ranges, ranges.sum())
        self._divisors = np.where(divisors > 0, divisors, 1).astype(X.dtype)

    def distances(self, rows: Rows, others: Rows) -> Floats:
        # Imported here, as Numba would slow the start of every other ranking.
        from ranked_batch.spaces.column_loops import column_distances

        return column_distances(self._scaled(rows), self._scaled(others), self.takes_greatest)

    def paired(self, rows: Rows, others: Rows) -> Floats:
        differences = abs(self._scaled(rows) - self._scaled(others))
        return dense(differences.max(axis=1) if self.takes_greatest else differences.sum(axis=1))

    def _scaled(self, rows: Rows) -> Matrix:
        points = self._centred.take(rows, self._divisors.dtype.type)
        if sparse.issparse(points):
            points.data /= self._divisors[points.indices]
        else:
            points /= self._divisors
        return points.astype(np.float32, copy=False)


class Chebyshev(_ByColumn):
    takes_greatest = True


class Manhattan(_ByColumn):
    takes_greatest = False
