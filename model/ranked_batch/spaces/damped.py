"""The distance that `auto` covers by, and that kernels are made of."""

import numpy as np

from ranked_batch.arrays import dense, sample_rows
from ranked_batch.cores import by_blocks
from ranked_batch.estimators import TEXT_LIKE_COLUMNS
from ranked_batch.memory import Memory
from ranked_batch.spaces.squared_euclidean import SquaredEuclidean

COVARIANCE_SAMPLE = 5_000


def damped_space(memory: Memory) -> SquaredEuclidean:
    return memory.once(damped_space, lambda: _damped_if_table(memory))


def _damped_if_table(memory: Memory) -> SquaredEuclidean:
    """A table's columns often repeat each other, and the distance would count that many times.

    So its strongest directions are damped. In unit vectors they are the topics, and stay.
    """
    space = memory.space(SquaredEuclidean)
    if space.holds_directions or memory.X.shape[1] >= TEXT_LIKE_COLUMNS:
        return space
    sample = dense(space.points(sample_rows(len(memory), COVARIANCE_SAMPLE, seed=0)))
    deviations = sample - sample.mean(axis=0, dtype=np.float64)
    variances, directions = np.linalg.eigh(deviations.T @ deviations)
    if not variances.sum() > 0:
        return space
    typical = variances @ variances / variances.sum()
    damping = directions / np.sqrt(1 + variances / typical)
    return SquaredEuclidean(
        by_blocks(
            lambda rows: (space.points(rows) @ damping).astype(sample.dtype), np.arange(len(memory))
        )
    )
