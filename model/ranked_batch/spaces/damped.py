"""The distance that `auto` covers by, and that kernels are made of."""

import numpy as np

from ranked_batch.arrays import TEXT_LIKE_COLUMNS, dense, sample_rows
from ranked_batch.cores import by_blocks
from ranked_batch.spaces.squared_euclidean import SquaredEuclidean

COVARIANCE_SAMPLE = 5_000  # The rows that the directions are found from. Set by judgement.


def damped_if_table(space: SquaredEuclidean, columns: int) -> SquaredEuclidean:
    """Shrink a table's strongest directions; return the space of text vectors as it is.

    A table's columns often repeat each other, and the distance would count that many times.
    In unit vectors the strongest directions are the topics, and must stay.
    """
    if space.holds_directions or columns >= TEXT_LIKE_COLUMNS:
        return space
    sample = dense(space.points(sample_rows(len(space), COVARIANCE_SAMPLE, seed=0)))
    deviations = sample - sample.mean(axis=0, dtype=np.float64)
    variances, directions = np.linalg.eigh(deviations.T @ deviations)
    if not variances.sum() > 0:
        return space
    typical = variances @ variances / variances.sum()
    damping = directions / np.sqrt(1 + variances / typical)
    every = np.arange(len(space))
    points = by_blocks(lambda rows: (space.points(rows) @ damping).astype(sample.dtype), every)
    return SquaredEuclidean(points)
