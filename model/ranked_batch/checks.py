"""Turns what callers pass into clean arrays, or a ValueError that names the bad value."""

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from ranked_batch.arrays import Floats, Matrix, Rows, UncertaintyOf

UNLABELLED = -1
LARGEST_FEATURE = 1e15  # Sums of squares of anything larger can overflow float32.
LEAST_WEIGHT = 1e-6  # So that no class weighs nothing. Any tiny number would do.
LARGEST_SEED = 2**32 - 1  # scikit-learn takes no more.


def look_up[Entry](
    what: str, name: object, table: Mapping[str, Entry], otherwise: str = ""
) -> Entry:
    """The table's entry for a name, or a ValueError that lists the names and `otherwise`."""
    if not isinstance(name, str) or name not in table:
        choices = ", ".join(map(repr, table)) + (otherwise and f", or {otherwise}")
        raise ValueError(f"unknown {what} {name!r}; choose one of {choices}")
    return table[name]


def is_share(value: Any) -> bool:
    """Whether the value is a number from 0 to 1."""
    return isinstance(value, Real) and not isinstance(value, bool) and 0 <= float(value) <= 1


def check_speed(speed: Any) -> float:
    """Require a number above 0."""
    if isinstance(speed, bool) or not isinstance(speed, Real) or not float(speed) > 0:
        raise ValueError(f"speed must be a number above 0; got {speed!r}")
    return float(speed)


def check_count(name: str, value: Any, least: int = 0) -> int:
    """Require a whole number of `least` or more."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 0:
        raise ValueError(f"{name} must be a whole number, 0 or more; got {value!r}")
    if int(value) < least:
        raise ValueError(f"{name} must be {least} or more; got {value}")
    return int(value)


def check_seed(seed: Any) -> int:
    """Require a whole number that scikit-learn takes as a seed."""
    if check_count("seed", seed) > LARGEST_SEED:
        raise ValueError(f"seed must be from 0 to {LARGEST_SEED}; got {seed}")
    return int(seed)


def check_features(X: Matrix) -> Matrix:
    """Require finite numbers in rows and columns, and return them as a float array or CSR array."""
    X = X if sparse.issparse(X) else _numbers("X", X)
    if X.ndim != 2 or (X.shape[0] and not X.shape[1]):
        raise ValueError(f"X must be 2-D with at least one column; got shape {X.shape}")
    dtype = np.float32 if X.dtype == np.float32 else np.float64
    if sparse.issparse(X):
        # A copy, because SciPy sorts and merges entries in place.
        X = sparse.csr_array(X, dtype=dtype, copy=True)
        X.sum_duplicates()
        # csr_matrix narrows the indices to 32 bits where they fit, which trees insist on.
        X = sparse.csr_array(sparse.csr_matrix((X.data, X.indices, X.indptr), shape=X.shape))
        values = X.data
    else:
        X = values = np.ascontiguousarray(X, dtype=dtype)
    # Written so that NaN, which compares false with everything, fails too.
    if not (-values.min(initial=0) <= LARGEST_FEATURE >= values.max(initial=0)):
        first = np.flatnonzero(~(np.abs(values) <= LARGEST_FEATURE))[0]
        row = X.tocoo().row[first] if sparse.issparse(X) else first // X.shape[1]
        raise ValueError(
            f"X holds {values.flat[first]} in row {row}; features must be finite (no NaN or "
            f"infinity) and at most {LARGEST_FEATURE:g} in size"
        )
    return X


def check_labels(y: ArrayLike, length: int) -> Rows:
    """Require a class number for each row, or -1 where it has no label."""
    labels = _one_per_row("y", y, length)
    valid = _is_whole(labels) & (labels >= UNLABELLED)
    _require("y", labels, valid, f"class numbers from 0, or {UNLABELLED} where unlabelled")
    return labels.astype(np.intp)


def check_answers(y: ArrayLike, length: int) -> Rows:
    """Require a class number for each row, or a multi-label matrix."""
    marks = _numbers("y", y)
    if marks.ndim < 2:
        return check_labels(marks, length)
    if marks.ndim > 2 or len(marks) != length or not marks.shape[1]:
        raise ValueError(
            f"a multi-label y must have X's {length} rows and a column for each class; "
            f"got shape {marks.shape}"
        )
    valid = ((marks == 0) | (marks == 1)).all(axis=1) | (marks == UNLABELLED).all(axis=1)
    _require("y", marks, valid, f"rows of 0s and 1s, or of only {UNLABELLED} where unlabelled")
    return marks.astype(np.int8)


def has_label(labels: Rows) -> NDArray[np.bool_]:
    """Whether each row is labelled, given checked class numbers or a checked matrix."""
    return np.asarray((labels if labels.ndim == 1 else labels[:, 0]) != UNLABELLED)


def check_uncertainty(uncertainty: ArrayLike | UncertaintyOf, length: int) -> UncertaintyOf:
    """Turn scores, or a function that gives them, into a function whose scores are checked."""
    if not callable(uncertainty):
        return check_shares("uncertainty", uncertainty, length).take

    def checked(rows: Rows) -> Floats:
        if not len(rows):
            return np.empty(0)
        # A copy, as some of these arrays belong to the pool.
        scores = np.asarray(uncertainty(rows.copy()))
        if scores.shape != rows.shape:
            raise ValueError(
                f"uncertainty must return one score for each of the {len(rows)} rows that it is "
                f"given; got shape {scores.shape}"
            )
        return check_shares("uncertainty", scores, len(rows))

    return checked


def check_shares(name: str, values: ArrayLike, length: int) -> Floats:
    """Require a number from 0 to 1 for each row."""
    scores = _one_per_row(name, values, length)
    _require(name, scores, (scores >= 0) & (scores <= 1), "scores in [0, 1]")
    return scores.astype(np.float64)


def check_weights(weights: ArrayLike, labels: Rows) -> Floats:
    """Require a weight from 0 to 1 for each label, and scale them so that the greatest is 1."""
    # Unlabelled rows get 1 too, for the scores that try out a label on them.
    is_labelled = has_label(labels)
    weights = np.where(is_labelled, _one_per_row("weights", weights, len(labels)), 1)
    weights = check_shares("weights", weights, len(labels)).clip(min=LEAST_WEIGHT)
    return np.where(is_labelled, weights / weights.max(where=is_labelled, initial=LEAST_WEIGHT), 1)


def check_rows(name: str, rows: ArrayLike, length: int) -> Rows:
    """Require a flat list of row numbers below `length`."""
    numbers = _numbers(name, rows)
    if numbers.ndim != 1 or numbers.dtype == bool:
        raise ValueError(
            f"{name} must be a flat list of row numbers; "
            f"got {numbers.dtype} values of shape {numbers.shape}"
        )
    valid = _is_whole(numbers) & (numbers >= 0) & (numbers < length)
    _require(name, numbers, valid, f"row numbers from 0 to {length - 1}")
    return numbers.astype(np.intp)


def _numbers(name: str, values: ArrayLike) -> NDArray[Any]:
    array = np.asarray(values)
    if array.dtype.kind in "biuf":
        return array
    for value in array.flat:
        if not isinstance(value, int | float | np.integer | np.floating | np.bool_):
            raise ValueError(f"{name} must hold real numbers; got {value!r}")
    return array.astype(np.float64)


def _one_per_row(name: str, values: ArrayLike, length: int) -> NDArray[Any]:
    array = _numbers(name, values)
    if array.shape != (length,):
        raise ValueError(
            f"{name} must have one value for each of X's {length} rows; got shape {array.shape}"
        )
    return array


def _is_whole(values: NDArray[Any]) -> NDArray[np.bool_]:
    return np.asarray(np.isfinite(values) & (values == np.floor(values)))


def _require(name: str, values: NDArray[Any], valid: NDArray[np.bool_], wanted: str) -> None:
    if not valid.all():
        first = valid.argmin()
        raise ValueError(f"{name} must hold {wanted}; got {values[first]} at position {first}")
