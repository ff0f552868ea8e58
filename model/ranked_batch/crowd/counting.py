"""Sums and rates over votes."""

from typing import Any

import numpy as np
from scipy import sparse

from ranked_batch.arrays import Floats, Matrix, Rows


def tally(rows: Rows, columns: Rows, shape: tuple[int, int], weights: Any = 1) -> Matrix:
    """A sparse matrix with the sum of the weights that fall on each cell."""
    values = np.broadcast_to(weights, len(rows)).astype(np.float32)
    return sparse.csr_array((values, (rows, columns)), shape=shape)


def blend(count: Any, total: Any, prior: Floats | float, weight: float) -> Floats:
    """The rate count / total, drawn towards a prior rate that weighs as much as `weight` trials."""
    return np.asarray((count + weight * prior) / (total + weight))
