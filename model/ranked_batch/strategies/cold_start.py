"""The rows that open a ranking while little or nothing is labelled (Cardoso 2012, 3.5 and 4.5)."""

from collections.abc import Callable

import numpy as np

from ranked_batch.arrays import Rows, sample_rows
from ranked_batch.spaces.base import total_distances
from ranked_batch.strategies.greedy import TIE, first_best
from ranked_batch.strategies.request import Request

EXACT_UP_TO = 5_000  # Rows; of more, a sample is compared. Set by judgement, to bound the time.

ColdStart = Callable[[Request], Rows]


def no_opening(request: Request) -> Rows:
    """Open with no rows, so that the strategy makes every pick."""
    return request.candidates[:0]


def most_central(request: Request) -> Rows:
    """Open with the row that is most similar to the others (algorithm 7), if none is taken yet."""
    if len(request.labelled) or len(request.chosen):
        return no_opening(request)
    rows = request.candidates[sample_rows(len(request.candidates), EXACT_UP_TO, request.seed)]
    others = sample_rows(len(request.memory), EXACT_UP_TO, request.seed)
    totals = total_distances(request.memory.space(request.similarity), rows, others)
    # A row adds nothing to its own total, so it is left out of the count too.
    remoteness = totals / (len(others) - np.isin(rows, others)).clip(min=1)
    return rows[[first_best(-remoteness, TIE)]]


def at_random(share: float) -> ColdStart:
    """Open with random rows, until one row and this share of all rows are labelled or ranked."""

    def opening(request: Request) -> Rows:
        wanted = max(1, round(share * len(request.memory)))
        missing = wanted - len(request.labelled) - len(request.chosen)
        return request.shuffled_candidates[: max(missing, 0)]

    return opening


COLD_STARTS: dict[str, ColdStart] = {"central": most_central, "random": at_random(0)}
