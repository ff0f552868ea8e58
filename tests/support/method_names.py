"""The names that each option of a ranking takes."""

from ranked_batch import ESTIMATORS, SCORES, SIMILARITIES, STRATEGIES
from ranked_batch.strategies.alpha import ALPHAS
from ranked_batch.strategies.cold_start import COLD_STARTS

NAMES = {
    "strategy": STRATEGIES.keys(),
    "estimator": ESTIMATORS.keys(),
    "score": SCORES.keys(),
    "similarity": SIMILARITIES.keys(),
    "alpha": ALPHAS.keys(),
    "cold_start": COLD_STARTS.keys(),
}
