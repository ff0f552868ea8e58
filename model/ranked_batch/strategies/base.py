"""What a strategy provides."""

from collections.abc import Callable
from dataclasses import dataclass

from ranked_batch.estimators import suited_to_features
from ranked_batch.estimators.base import Estimator
from ranked_batch.memory import Memory
from ranked_batch.strategies.alpha import Alpha, unlabelled_share
from ranked_batch.strategies.cold_start import ColdStart, no_opening
from ranked_batch.strategies.greedy import Picks
from ranked_batch.strategies.request import Request


@dataclass(frozen=True, kw_only=True)
class Strategy:
    """A way to order a pool, with the options that it reads and its own defaults for them."""

    picks: Callable[[Request], Picks]  # A generator of every candidate and its score, best first.
    uses: tuple[str, ...]  # Which of estimator, score, similarity and alpha it reads.
    # Does ahead of time, for a seed, the work that needs no labels.
    prepare: Callable[[Memory, int], object] | None = None
    # What "auto" means for each option:
    estimator: Estimator = suited_to_features
    score: str = "least-confident"
    alpha: Alpha = unlabelled_share
    cold_start: ColdStart = no_opening
