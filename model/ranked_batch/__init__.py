"""Ranked batch-mode active learning: feature rows and labels in, the order to label out."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ranked_batch.estimators import ESTIMATORS
from ranked_batch.estimators.scikit import EstimatorError
from ranked_batch.pool import Pool
from ranked_batch.prediction import Prediction, predict
from ranked_batch.ranking import Ranking, rank
from ranked_batch.scores import SCORES
from ranked_batch.spaces import SIMILARITIES
from ranked_batch.strategies import STRATEGIES
from ranked_batch.uncertainty import fit_uncertainty

if TYPE_CHECKING:
    from ranked_batch.advice.run import advise
    from ranked_batch.crowd.asking import worth_another_vote
    from ranked_batch.crowd.run import consensus
    from ranked_batch.simulation.run import simulate
    from ranked_batch.spans.texts import Texts
else:
    # Loaded on first use, as their statistics and tables would slow the start of every ranking.
    _LAZY = {
        "consensus": "ranked_batch.crowd.run",
        "worth_another_vote": "ranked_batch.crowd.asking",
        "advise": "ranked_batch.advice.run",
        "simulate": "ranked_batch.simulation.run",
        "Texts": "ranked_batch.spans.texts",
    }

    def __getattr__(name: str) -> Any:
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_LAZY[name]), name)


__all__ = [
    "ESTIMATORS",
    "SCORES",
    "SIMILARITIES",
    "STRATEGIES",
    "EstimatorError",
    "Pool",
    "Prediction",
    "Ranking",
    "Texts",
    "advise",
    "consensus",
    "fit_uncertainty",
    "predict",
    "rank",
    "simulate",
    "worth_another_vote",
]
