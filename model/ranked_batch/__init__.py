"""Ranked batch-mode active learning: feature rows and labels in, the order to label out."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ranked_batch.advice.run import advise
    from ranked_batch.crowd.asking import worth_another_vote
    from ranked_batch.crowd.run import consensus
    from ranked_batch.estimators import ESTIMATORS
    from ranked_batch.estimators.scikit import EstimatorError
    from ranked_batch.pool import Pool
    from ranked_batch.prediction import Prediction, predict
    from ranked_batch.ranking import Ranking, rank
    from ranked_batch.simulation.run import simulate
    from ranked_batch.spaces import SIMILARITIES
    from ranked_batch.spans.texts import Texts
    from ranked_batch.strategies import STRATEGIES
    from ranked_batch.uncertainties import SCORES
    from ranked_batch.uncertainty import fit_uncertainty
else:
    # Each name is loaded on first use, since NumPy, SciPy and scikit-learn take a second to import.
    _MODULE_OF = {
        "ESTIMATORS": "estimators",
        "SCORES": "uncertainties",
        "SIMILARITIES": "spaces",
        "STRATEGIES": "strategies",
        "EstimatorError": "estimators.scikit",
        "Pool": "pool",
        "Prediction": "prediction",
        "Ranking": "ranking",
        "Texts": "spans.texts",
        "advise": "advice.run",
        "consensus": "crowd.run",
        "fit_uncertainty": "uncertainty",
        "predict": "prediction",
        "rank": "ranking",
        "simulate": "simulation.run",
        "worth_another_vote": "crowd.asking",
    }

    def __getattr__(name: str) -> Any:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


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
