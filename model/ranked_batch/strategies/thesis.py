"""`ranked-batch`: Cardoso, Ranked Batch-Mode Active Learning (2012), algorithms 1 and 5 to 7."""

from ranked_batch.estimators.knn import knn
from ranked_batch.strategies.base import Strategy
from ranked_batch.strategies.blend import DistanceAndUncertainty
from ranked_batch.strategies.cold_start import most_central
from ranked_batch.strategies.greedy import TIE, Picks, greedy_picks
from ranked_batch.strategies.request import Request


def picks(request: Request) -> Picks:
    """Yield rows by their uncertainty and their distance from all labelled and ranked rows."""
    space = request.memory.space(request.similarity)
    uncertainty_of = request.fit_uncertainty(without_model=0)
    with request.memory.nearest(space, request.labelled) as to_labelled:
        objective = DistanceAndUncertainty(request, uncertainty_of, to_labelled)
        yield from greedy_picks(objective, request.candidates, TIE)


STRATEGY = Strategy(
    picks=picks,
    uses=("estimator", "score", "similarity", "alpha"),
    estimator=knn,
    cold_start=most_central,
)
