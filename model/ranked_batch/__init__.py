"""Ranked batch-mode active learning: feature rows and labels in, the order to label out."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ranked_batch.advice.run import advise as advise
    from ranked_batch.answers import Prediction as Prediction
    from ranked_batch.crowd.asking import worth_another_vote as worth_another_vote
    from ranked_batch.crowd.run import consensus as consensus
    from ranked_batch.estimators import ESTIMATORS as ESTIMATORS
    from ranked_batch.estimators.scikit import EstimatorError as EstimatorError
    from ranked_batch.pool import Pool as Pool
    from ranked_batch.prediction import fit_uncertainty as fit_uncertainty
    from ranked_batch.prediction import predict as predict
    from ranked_batch.ranking import Ranking as Ranking
    from ranked_batch.ranking import rank as rank
    from ranked_batch.simulation.run import simulate as simulate
    from ranked_batch.spaces import SIMILARITIES as SIMILARITIES
    from ranked_batch.spans.texts import Texts as Texts
    from ranked_batch.strategies import STRATEGIES as STRATEGIES
    from ranked_batch.uncertainties import SCORES as SCORES
else:
    # Each name is loaded on first use, since NumPy, SciPy and scikit-learn take a second to import.
    _MODULE_OF = {
        "ESTIMATORS": "estimators",
        "SCORES": "uncertainties",
        "SIMILARITIES": "spaces",
        "STRATEGIES": "strategies",
        "EstimatorError": "estimators.scikit",
        "Pool": "pool",
        "Prediction": "answers",
        "Ranking": "ranking",
        "Texts": "spans.texts",
        "advise": "advice.run",
        "consensus": "crowd.run",
        "fit_uncertainty": "prediction",
        "predict": "prediction",
        "rank": "ranking",
        "simulate": "simulation.run",
        "worth_another_vote": "crowd.asking",
    }
    __all__ = list(_MODULE_OF)

    def __getattr__(name: str) -> Any:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
