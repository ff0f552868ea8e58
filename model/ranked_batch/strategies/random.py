"""`random`: the baseline. One seed gives one order, whatever is labelled meanwhile."""

from ranked_batch.strategies.base import Strategy
from ranked_batch.strategies.greedy import Picks
from ranked_batch.strategies.request import Request


def picks(request: Request) -> Picks:
    """Yield the candidates in the seed's order, all with the score 0."""
    return ((row, 0.0) for row in request.shuffled_candidates)


STRATEGY = Strategy(picks=picks, uses=())
