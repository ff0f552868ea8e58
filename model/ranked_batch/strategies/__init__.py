"""Ways to order a pool. A new strategy is one file and one entry here."""

from ranked_batch.strategies import brinker, coverage, random, thesis, uncertainty
from ranked_batch.strategies.base import Strategy

STRATEGIES: dict[str, Strategy] = {
    "auto": coverage.STRATEGY,
    "ranked-batch": thesis.STRATEGY,
    "uncertainty": uncertainty.MOST_UNCERTAIN,
    "reversed-uncertainty": uncertainty.MOST_CERTAIN,
    "random": random.STRATEGY,
    "brinker": brinker.STRATEGY,
}
