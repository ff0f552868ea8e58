"""`uncertainty` (with `knn`, Cardoso's algorithm 9) and its reverse (Cardellino et al.)."""

from functools import partial

import numpy as np

from ranked_batch.strategies.base import Strategy
from ranked_batch.strategies.greedy import Picks
from ranked_batch.strategies.request import Request


def picks(request: Request, *, is_reversed: bool) -> Picks:
    """Yield the rows by their uncertainty alone: the highest first, or the lowest if reversed."""
    rows = request.shuffled_candidates
    uncertainty = request.fit_uncertainty(without_model=1)(rows)
    # Not sorted by the score, in which the surest rows can all round to 1.
    order = np.argsort(uncertainty if is_reversed else -uncertainty, kind="stable")
    scores = 1 - uncertainty if is_reversed else uncertainty
    return zip(rows[order], scores[order], strict=True)


MOST_UNCERTAIN = Strategy(picks=partial(picks, is_reversed=False), uses=("estimator", "score"))
MOST_CERTAIN = Strategy(picks=partial(picks, is_reversed=True), uses=("estimator", "score"))
