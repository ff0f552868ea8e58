"""`random`: the baseline. One seed gives one order, whatever is labelled meanwhile."""

from ranked_batch.greedy import Picks
from ranked_batch.request import Request
from ranked_batch.strategies.base import Strategy


def picks(request: Request) -> Picks:
    return ((row, 0.0) for row in request.shuffled_candidates)


STRATEGY = Strategy(picks=picks, uses=())
