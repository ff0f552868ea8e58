"""From the names of a ranking's options to the parts that they stand for."""

from dataclasses import dataclass
from typing import Any

from ranked_batch.checks import look_up
from ranked_batch.estimators import ESTIMATORS, find_estimator
from ranked_batch.estimators.base import Estimator
from ranked_batch.spaces import SIMILARITIES, SpaceType
from ranked_batch.strategies import STRATEGIES
from ranked_batch.strategies.alpha import ALPHAS, Alpha, find_alpha
from ranked_batch.strategies.base import Strategy
from ranked_batch.strategies.cold_start import COLD_STARTS, ColdStart, find_cold_start, most_central
from ranked_batch.uncertainties import SCORES
from ranked_batch.uncertainties.base import Score

NAMES = {
    "strategy": STRATEGIES.keys(),
    "estimator": ESTIMATORS.keys(),
    "score": SCORES.keys(),
    "similarity": SIMILARITIES.keys(),
    "alpha": ALPHAS.keys(),
    "cold_start": COLD_STARTS.keys(),
}


@dataclass(frozen=True)
class Method:
    strategy: Strategy
    estimator: Estimator
    score: Score
    similarity: SpaceType
    alpha: Alpha
    cold_start: ColdStart

    @property
    def uses(self) -> set[str]:
        """The options that can change its order."""
        uses = {"strategy", "cold_start", *self.strategy.uses}
        if "score" in uses and self.score is SCORES["information-density"]:
            uses.add("similarity")
        if self.cold_start is most_central:
            uses.add("similarity")
        return uses


def find_method(
    *,
    strategy: str = "auto",
    estimator: Any = "auto",
    score: str = "auto",
    similarity: str | SpaceType = "cosine",
    alpha: str | float = "auto",
    cold_start: str | float = "auto",
) -> Method:
    """Raises a ValueError that names an unknown option's value and the valid ones."""
    found = look_up("strategy", strategy, STRATEGIES)
    return Method(
        strategy=found,
        estimator=find_estimator(estimator, automatic=found.estimator),
        score=look_up("score", score, {"auto": SCORES[found.score], **SCORES}),
        similarity=similarity
        if callable(similarity)
        else look_up("similarity", similarity, SIMILARITIES),
        alpha=find_alpha(alpha, automatic=found.alpha),
        cold_start=find_cold_start(cold_start, automatic=found.cold_start),
    )
