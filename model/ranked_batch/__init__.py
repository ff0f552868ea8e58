"""Ranked batch-mode active learning: feature rows and labels in, the order to label out."""

from ranked_batch.pool import Pool
from ranked_batch.ranking import Ranking, rank
from ranked_batch.strategies import STRATEGIES

__all__ = ["STRATEGIES", "Pool", "Ranking", "rank"]
