"""Krippendorff's alpha."""

import numpy as np

from ranked_batch.arrays import squared_lengths
from ranked_batch.crowd.votes import Votes


def krippendorff_alpha(votes: Votes) -> float | None:
    """Two answers are as far apart as the classes that only one holds: nominal, for single ones.

    It is None unless some task has two votes, and some two of those votes differ.
    """
    paired = np.flatnonzero(votes.by_task > 1)
    counts, tallies = votes.by_task[paired], votes.tallies[paired].astype(np.float64)
    within = (counts * tallies.sum(axis=1) - squared_lengths(tallies)) / (counts - 1)
    totals, total = tallies.sum(axis=0), counts.sum()
    between = totals @ (total - totals) / (total - 1)
    return float(1 - within.sum() / between) if between > 0 else None
