"""Votes as arrays of numbers."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ranked_batch.arrays import Floats, Matrix, Rows

UNKNOWN = -1


@dataclass(frozen=True)
class Ballots:
    """Single-choice votes: vote i is for `classes[i]` on `tasks[i]` by `workers[i]`."""

    tasks: Rows
    workers: Rows
    classes: Rows
    truth: Rows  # For each task, its class if that is certain, or UNKNOWN.
    is_checked: NDArray[np.bool_]  # For each vote, whether it shows how good its worker is.
    worker_count: int
    class_count: int
    # How many alike each vote and each task stands for.
    copies: Floats
    task_copies: Floats
    # Log odds for each task and class, known before any vote.
    leanings: Floats | float = 0.0

    @cached_property
    def votes_by_task(self) -> Rows:
        return np.bincount(self.tasks, minlength=len(self.truth))

    def with_truth(self, chances: Floats) -> Floats:
        """Overwrites the chances of the tasks whose class is certain."""
        known = np.flatnonzero(self.truth != UNKNOWN)
        chances[known] = self.truth[known, np.newaxis] == np.arange(self.class_count)
        return chances


def tally(rows: Rows, columns: Rows, shape: tuple[int, int], weights: Any = 1) -> Matrix:
    """A sparse matrix with the sum of the weights that fall on each cell."""
    values = np.broadcast_to(weights, len(rows)).astype(np.float32)
    return sparse.csr_array((values, (rows, columns)), shape=shape)
