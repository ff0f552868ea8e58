"""Array types, and the row operations that read the same for dense and sparse matrices."""

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils.extmath import safe_sparse_dot

Matrix: TypeAlias = Any  # A 2-D NumPy array or a SciPy CSR array; SciPy ships no types.
Floats: TypeAlias = NDArray[np.floating[Any]]
Rows: TypeAlias = NDArray[np.intp]
Marks: TypeAlias = NDArray[np.integer[Any]]  # 0 or 1, with a column for each class.
UncertaintyOf: TypeAlias = Callable[[Rows], Floats]

# Dense rows this wide count as text vectors. Set by judgement, below the 384 of sentence vectors.
TEXT_LIKE_COLUMNS = 200


def is_text_like(X: Matrix) -> bool:
    """Whether the features look like those of texts, and not like a table."""
    return bool(sparse.issparse(X) or X.shape[1] >= TEXT_LIKE_COLUMNS)


def blocks(length: int, size: int) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, length, size))


def sample_rows(length: int, most: int, seed: int) -> Rows:
    """Every row number, or a sorted random `most` of them if there are more."""
    return np.sort(np.random.default_rng(seed).choice(length, min(length, most), replace=False))


def dense(values: Matrix) -> Floats:
    return np.asarray(values.toarray() if sparse.issparse(values) else values)


def stacked(top: Matrix, bottom: Matrix) -> Matrix:
    return (sparse.vstack if sparse.issparse(top) else np.vstack)([top, bottom])


def row_dots(left: Matrix, right: Matrix) -> Floats:
    """The dot product of each left row with the right row in the same place."""
    if isinstance(left, np.ndarray):
        return np.asarray(np.vecdot(left, right))
    return np.asarray(left.multiply(right).sum(axis=1))


def squared_lengths(X: Matrix, dtype: Any = None) -> Floats:
    if sparse.issparse(X):
        return np.asarray(X.power(2, dtype).sum(axis=1))
    return np.asarray(np.einsum("ij,ij->i", X, X, dtype=dtype))


def products(left: Matrix, right: Matrix) -> Floats:
    """The dot product of each left row with each right row, as a new dense matrix."""
    return np.asarray(safe_sparse_dot(left, right.T, dense_output=True))


def squared_distances(left: Matrix, right: Matrix) -> Floats:
    """From each left row to each right row. Rounding can leave a copy's a little below zero."""
    squares = products(left, right)
    squares *= -2
    squares += squared_lengths(left)[:, np.newaxis]
    squares += squared_lengths(right)
    return squares


def as_shares(values: Floats) -> Floats:
    """Each row over its sum."""
    return np.asarray(values / values.sum(axis=1, keepdims=True))


def smallest(values: Floats, count: int) -> Rows:
    """Where the `count` smallest values are along the last axis, in no particular order."""
    count = min(count, values.shape[-1])
    return np.argpartition(values, count - 1)[..., :count]


def union(length: int, *places: Rows) -> Rows:
    """Those of 0 to `length` - 1 that any list holds. Far quicker than `np.union1d`."""
    is_listed = np.zeros(length, bool)
    for some in places:
        is_listed[some] = True
    return np.flatnonzero(is_listed)


def filled_columns(matrix: Matrix) -> Rows:
    """The columns in which a sparse matrix has entries, and column 0 so that there is one."""
    return union(matrix.shape[1], matrix.indices, np.zeros(1, np.intp))
