"""Array types, and the row operations that read the same for dense and sparse matrices."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils.extmath import safe_sparse_dot

type Matrix = Any  # A 2-D NumPy array or a SciPy CSR array; SciPy ships no types.
type Floats = NDArray[np.floating[Any]]
type Rows = NDArray[np.intp]
type Marks = NDArray[np.integer[Any]]  # 0 or 1, with a column for each class.
type UncertaintyOf = Callable[[Rows], Floats]

# Dense rows this wide count as text vectors. Set by judgement, below the 384 of sentence vectors.
TEXT_LIKE_COLUMNS = 200


def is_text_like(X: Matrix) -> bool:
    """Whether the features look like those of texts, and not like a table."""
    return bool(sparse.issparse(X) or X.shape[1] >= TEXT_LIKE_COLUMNS)


def blocks(length: int, size: int) -> Iterator[slice]:
    """Cut the places 0 to `length` - 1 into consecutive slices of `size`."""
    return (slice(start, start + size) for start in range(0, length, size))


def sample_rows(length: int, most: int, seed: int) -> Rows:
    """Every row number, or a sorted random `most` of them if there are more."""
    return np.sort(np.random.default_rng(seed).choice(length, min(length, most), replace=False))


def dense(values: Matrix) -> Floats:
    """The values as a NumPy array, whether they were sparse or not."""
    return np.asarray(values.toarray() if sparse.issparse(values) else values)


def stacked(top: Matrix, bottom: Matrix) -> Matrix:
    """One matrix with the rows of `top` and then those of `bottom`."""
    return (sparse.vstack if sparse.issparse(top) else np.vstack)([top, bottom])


def row_dots(left: Matrix, right: Matrix) -> Floats:
    """The dot product of each left row with the right row in the same place."""
    if isinstance(left, np.ndarray):
        return np.asarray(np.vecdot(left, right))
    return np.asarray(left.multiply(right).sum(axis=1))


def squared_lengths(X: Matrix, dtype: Any = None) -> Floats:
    """The sum of the squares in each row."""
    if sparse.issparse(X):
        return np.asarray(X.power(2, dtype).sum(axis=1))
    return np.asarray(np.einsum("ij,ij->i", X, X, dtype=dtype))


def products(left: Matrix, right: Matrix) -> Floats:
    """The dot product of each left row with each right row, as a new dense matrix."""
    return np.asarray(safe_sparse_dot(left, right.T, dense_output=True))


def as_shares(values: Floats) -> Floats:
    """Divide each row by its sum, so that it adds up to 1."""
    return np.asarray(values / values.sum(axis=1, keepdims=True))


def row_counts(values: Rows, width: int, weights: NDArray[Any] | None = None) -> Floats:
    """How often each number below `width` stands in each row, or the sum of its weights there."""
    cells = values + width * np.arange(len(values))[:, np.newaxis]
    flat = None if weights is None else weights.ravel()
    return np.bincount(cells.ravel(), flat, len(values) * width).reshape(-1, width).astype(float)


def tally(rows: Rows, columns: Rows, shape: tuple[int, int], weights: Any = 1) -> Matrix:
    """A sparse matrix with the sum of the weights that fall on each cell."""
    values = np.broadcast_to(weights, len(rows)).astype(np.float32)
    return sparse.csr_array((values, (rows, columns)), shape=shape)


def smallest(values: Floats, count: int) -> Rows:
    """Where the `count` smallest values are along the last axis, in no particular order."""
    count = min(count, values.shape[-1])
    return np.argpartition(values, count - 1)[..., :count]


def union(length: int, *places: Rows) -> Rows:
    """The sorted places below `length` that any of the lists holds. Far quicker than `union1d`."""
    is_listed = np.zeros(length, bool)
    for some in places:
        is_listed[some] = True
    return np.flatnonzero(is_listed)


def filled_columns(matrix: Matrix) -> Rows:
    """The columns in which a sparse matrix has entries, and column 0 so that there is one."""
    return union(matrix.shape[1], matrix.indices, np.zeros(1, np.intp))
