"""Chebyshev and Manhattan distance, scaled by the columns' ranges (Cardoso 2012, 3.7 and 3.10)."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist

from ranked_batch.arrays import Floats, Matrix, Rows, blocks, dense
from ranked_batch.spaces.centred import Centred

MOST_DIFFERENCES = 500_000  # Held at once for sparse rows: a few megabytes, set by judgement.


class _ByColumn:
    """A distance that is the greatest or the sum of two rows' differences, column by column."""

    takes_greatest: bool

    def __init__(self, X: Matrix) -> None:
        self._centred = Centred(X)
        ranges = dense(X.max(axis=0)).astype(np.float64) - dense(X.min(axis=0))
        divisors = ranges if self.takes_greatest else np.full_like(ranges, ranges.sum())
        self._divisors = np.where(divisors > 0, divisors, 1).astype(X.dtype)

    def distances(self, rows: Rows, others: Rows) -> Floats:
        left, right = self._scaled(rows), self._scaled(others)
        if not sparse.issparse(left):
            found = cdist(left, right, "chebyshev" if self.takes_greatest else "cityblock")
        elif self.takes_greatest:
            found = np.maximum(_greatest_in_left(left, right), _greatest_in_left(right, left).T)
        else:
            found = _sparse_manhattan(left, right)
        return np.asarray(found, np.float32)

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
    """The greatest difference in any column, over that column's range."""

    takes_greatest = True


class Manhattan(_ByColumn):
    """The sum of the differences in all columns, over the sum of their ranges."""

    takes_greatest = False


def _sparse_manhattan(left: Matrix, right: Matrix) -> Floats:
    """Add both rows' distances to zero, and take off twice what they share in each column."""
    result = np.add.outer(*(abs(each).astype(np.float64).sum(axis=1) for each in (left, right)))
    for block, some, facing in _facing_entries(left, right):
        facing *= np.sign(some.data)[:, np.newaxis]
        np.minimum(facing.clip(min=0, out=facing), np.abs(some.data)[:, np.newaxis], out=facing)
        entries = np.full(some.nnz, -2.0), np.arange(some.nnz), some.indptr
        result[block] += sparse.csr_array(entries, shape=(some.shape[0], some.nnz)) @ facing
    return np.asarray(result)


def _greatest_in_left(left: Matrix, right: Matrix) -> Floats:
    """Each pair of sparse rows' greatest difference, in the columns that the left row fills."""
    result = np.empty((left.shape[0], right.shape[0]), np.float32)
    for block, some, facing in _facing_entries(left, right):
        facing -= some.data[:, np.newaxis]  # In place, as new arrays cost more than the arithmetic.
        differences = np.abs(facing, out=facing)
        result[block] = [differences[a:b].max(axis=0, initial=0) for a, b in pairwise(some.indptr)]
    return result


def _facing_entries(left: Matrix, right: Matrix) -> Iterator[tuple[slice, Matrix, Floats]]:
    """Yield blocks of left rows, and for each of their entries what the right rows hold there."""
    # scikit-learn merges each pair of rows instead, which takes up to four times as long on texts.
    by_column, longest = right.T.tocsr(), np.diff(left.indptr).max(initial=1)
    for block in blocks(left.shape[0], MOST_DIFFERENCES // (longest * right.shape[0]) + 1):
        some = left[block]
        yield block, some, by_column[some.indices].toarray()
