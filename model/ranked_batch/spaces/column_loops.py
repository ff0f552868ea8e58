"""Compiled loops for the distances that no matrix product gives."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba
import numpy as np
from scipy import sparse

from ranked_batch.arrays import Floats, Matrix, Rows, blocks

Function = TypeVar("Function", bound=Callable[..., object])
Packed = tuple[Floats, Rows, Rows]  # A CSR matrix's data, indices and indptr.

OTHERS_IN_CACHE = 128


def column_distances(left: Matrix, right: Matrix, takes_greatest: bool) -> Floats:
    """The greatest or the sum of the absolute differences between each left and right row."""
    if not sparse.issparse(left):
        result = np.empty((len(left), len(right)), np.float32)
        for part in blocks(len(right), OTHERS_IN_CACHE):
            result[:, part] = _dense(left, right[part].T.copy(), takes_greatest)
        return result
    first, second = ((m.data, m.indices, m.indptr) for m in (left, right))
    result = _sparse(first, second, left.shape[1], takes_greatest)
    if takes_greatest:
        np.maximum(result, _sparse(second, first, left.shape[1], takes_greatest).T, out=result)
    return result


def _compiled(function: Function) -> Function:
    # The flags let a maximum be vectorised; they leave the order of a sum alone.
    return cast(Function, numba.njit(cache=True, nogil=True, fastmath={"nnan", "nsz"})(function))


@_compiled
def _dense(left: Floats, columns: Floats, takes_greatest: bool) -> Floats:
    result = np.zeros((len(left), columns.shape[1]), np.float32)
    for row in range(len(left)):
        found = result[row]
        for column in range(len(columns)):
            value, others = left[row, column], columns[column]
            if takes_greatest:
                for other in range(len(found)):
                    found[other] = max(found[other], abs(value - others[other]))
            else:
                for other in range(len(found)):
                    found[other] += abs(value - others[other])
    return result


@_compiled
def _sparse(left: Packed, right: Packed, width: int, takes_greatest: bool) -> Floats:
    """The whole sum, or the greatest difference in the columns that the right row fills."""
    left_values, left_columns, left_starts = left
    values, columns, starts = right
    result = np.empty((len(left_starts) - 1, len(starts) - 1), np.float32)
    unpacked = np.zeros(width, np.float32)
    for row in range(result.shape[0]):
        length = 0.0
        for entry in range(left_starts[row], left_starts[row + 1]):
            unpacked[left_columns[entry]] = left_values[entry]
            length += abs(left_values[entry])
        for other in range(result.shape[1]):
            found = 0.0 if takes_greatest else length
            for entry in range(starts[other], starts[other + 1]):
                value = unpacked[columns[entry]]
                difference = abs(value - values[entry])
                found = (
                    max(found, difference) if takes_greatest else found + difference - abs(value)
                )
            result[row, other] = found
        for entry in range(left_starts[row], left_starts[row + 1]):
            unpacked[left_columns[entry]] = 0
    return result
