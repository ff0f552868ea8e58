"""Looks up the parts that the names in a ranking's options stand for."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ranked_batch.checks import is_share, look_up
from ranked_batch.estimators import find_estimator
from ranked_batch.estimators.base import Estimator
from ranked_batch.spaces import SIMILARITIES, SpaceType
from ranked_batch.strategies import STRATEGIES
from ranked_batch.strategies.alpha import ALPHAS, Alpha, fixed
from ranked_batch.strategies.base import Strategy
from ranked_batch.strategies.cold_start import COLD_STARTS, ColdStart, at_random, most_central
from ranked_batch.uncertainties import SCORES
from ranked_batch.uncertainties.base import Score


@dataclass(frozen=True)
class Method:
    """The parts that one ranking is made with, one for each option."""

    strategy: Strategy
    estimator: Estimator
    score: Score
    similarity: SpaceType
    alpha: Alpha
    cold_start: ColdStart

    @property
    def uses(self) -> set[str]:
        """The names of the options that can change this method's order."""
        uses = {"strategy", "cold_start", *self.strategy.uses}
        by_density = "score" in uses and self.score is SCORES["information-density"]
        return uses | {"similarity"} if by_density or self.cold_start is most_central else uses


def find_method(
    *,
    strategy: str = "auto",
    estimator: Any = "auto",
    score: str = "auto",
    similarity: str | SpaceType = "cosine",
    alpha: str | float = "auto",
    cold_start: str | float = "auto",
) -> Method:
    """Look up each option's part. A ValueError names an unknown value and the valid ones."""
    found = look_up("strategy", strategy, STRATEGIES)
    space = similarity if callable(similarity) else look_up("similarity", similarity, SIMILARITIES)
    starts = {"auto": found.cold_start, **COLD_STARTS}
    return Method(
        strategy=found,
        estimator=find_estimator(estimator, automatic=found.estimator),
        score=look_up("score", score, {"auto": SCORES[found.score], **SCORES}),
        similarity=space,
        alpha=_named_or_share("alpha", alpha, {"auto": found.alpha, **ALPHAS}, fixed, "number"),
        cold_start=_named_or_share("cold start", cold_start, starts, at_random, "random share"),
    )


def _named_or_share[Entry](
    what: str, value: Any, table: dict[str, Entry], for_share: Callable[[float], Entry], noun: str
) -> Entry:
    if is_share(value):
        return for_share(float(value))
    return look_up(what, value, table, otherwise=f"a {noun} from 0 to 1")
