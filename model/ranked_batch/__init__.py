"""Ranked batch-mode active learning: feature rows and labels in, the order to label out."""

from ranked_batch.advice.run import advise
from ranked_batch.estimators import ESTIMATORS
from ranked_batch.estimators.scikit import EstimatorError
from ranked_batch.pool import Pool
from ranked_batch.ranking import Ranking, rank
from ranked_batch.scores import SCORES
from ranked_batch.simulation.run import simulate
from ranked_batch.spaces import SIMILARITIES
from ranked_batch.strategies import STRATEGIES

__all__ = [
    "ESTIMATORS",
    "SCORES",
    "SIMILARITIES",
    "STRATEGIES",
    "EstimatorError",
    "Pool",
    "Ranking",
    "advise",
    "rank",
    "simulate",
]
