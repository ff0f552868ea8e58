"""The rows that open a ranking while little or nothing is labelled (Cardoso 2012, 3.5 and 4.5)."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ranked_batch.arrays import Rows, sample_rows
from ranked_batch.checks import is_share, look_up
from ranked_batch.spaces.base import total_distances
from ranked_batch.strategies.greedy import TIE, first_best
from ranked_batch.strategies.request import Request

EXACT_UP_TO = 5_000

ColdStart = Callable[[Request], Rows]


def no_opening(request: Request) -> Rows:
    return request.candidates[:0]


def most_central(request: Request) -> Rows:
    """Algorithm 7: the row with the highest mean similarity to the others."""
    if len(request.labelled) or len(request.chosen):
        return no_opening(request)
    rows = request.candidates[sample_rows(len(request.candidates), EXACT_UP_TO, request.seed)]
    others = sample_rows(len(request.memory), EXACT_UP_TO, request.seed)
    totals = total_distances(request.memory.space(request.similarity), rows, others)
    # A row adds nothing to its own total, so it is left out of the count too.
    remoteness = totals / (len(others) - np.isin(rows, others)).clip(min=1)
    return rows[[first_best(-remoteness, TIE)]]


def random_share(share: float, request: Request) -> Rows:
    """Random rows, until one row and this share of all rows are labelled or ranked."""
    wanted = max(1, round(share * len(request.memory)))
    missing = wanted - len(request.labelled) - len(request.chosen)
    return request.shuffled_candidates[: max(missing, 0)]


COLD_STARTS: dict[str, ColdStart] = {"central": most_central, "random": partial(random_share, 0)}


def find_cold_start(cold_start: Any, *, automatic: ColdStart) -> ColdStart:
    if is_share(cold_start):
        return partial(random_share, float(cold_start))
    named = {"auto": automatic, **COLD_STARTS}
    return look_up("cold start", cold_start, named, otherwise="a random share from 0 to 1")
