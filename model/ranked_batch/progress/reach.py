"""How much of the pool a row stands for."""

import numpy as np

from ranked_batch.arrays import Floats, Rows
from ranked_batch.pool import Pool
from ranked_batch.process_settings import one_core

SAMPLE = 4_000  # The unlabelled rows that stand for the pool. Set by judgement, for speed.


def reach(pool: Pool, labelled: Rows, rows: Rows) -> Floats:
    """For each of `rows`, the share of the unlabelled pool to which no label or other is nearer."""
    memory, space = pool.memory, pool.memory.damped_space()
    shuffled = memory.shuffled(seed=0)
    sample = shuffled[~np.isin(shuffled, labelled)][:SAMPLE]
    if not (len(sample) and len(rows)):
        return np.zeros(len(rows))
    with one_core():
        with memory.nearest(space, labelled, role=reach) as nearest:
            nearest.catch_up(sample)
        distances = space.distances(rows, sample)
    is_reached = distances.min(axis=0) < nearest.distances[sample]
    return np.bincount(distances.argmin(axis=0), is_reached, len(rows)) / len(sample)
