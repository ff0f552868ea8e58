"""Ways to order a pool. A new strategy is one file and one entry here."""

from ranked_batch.strategies import coverage, thesis
from ranked_batch.strategies.base import Strategy

STRATEGIES: dict[str, Strategy] = {"auto": coverage.STRATEGY, "ranked-batch": thesis.STRATEGY}
