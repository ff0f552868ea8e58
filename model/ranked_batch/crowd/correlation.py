"""People tend to err on the same tasks, so several votes say less than independent ones would."""

from collections.abc import Callable

import numpy as np

from ranked_batch.arrays import Floats, Rows
from ranked_batch.crowd.votes import UNKNOWN, Votes

USUAL_CORRELATION = 0.3  # Assumed without truth. Chosen on the crowds of benchmarks/crowd.py.
CORRELATIONS = np.linspace(0, 1.5, 16)  # The values that ground truth chooses among,
CORRELATION_SPREAD = 0.25  # and how far they are expected to lie from the usual one, by judgement.


def vote_discounts(votes: Votes, chance_of_truth: Callable[[Rows, Floats], Floats]) -> Floats:
    """What to divide each task's log odds by: n votes count as n / (1 + correlation * (n - 1)).

    Votes cannot show how often they are all wrong together, but the truth can. So the correlation
    is the one under which the truth is likeliest, by `chance_of_truth(tasks, their discounts)`.
    """
    repeats = (votes.by_task - 1).clip(min=0).astype(np.float32)
    checks = np.bincount(votes.tasks, votes.is_checked, len(votes.truth))
    known = np.flatnonzero((votes.truth != UNKNOWN) & (checks > 0))

    def fit(correlation: float) -> float:
        right = chance_of_truth(known, 1 + correlation * repeats[known])
        prior = ((correlation - USUAL_CORRELATION) / CORRELATION_SPREAD) ** 2 / 2
        return float(np.log(right + 1e-4).sum() - prior)

    return 1 + np.float32(max(CORRELATIONS, key=fit)) * repeats
