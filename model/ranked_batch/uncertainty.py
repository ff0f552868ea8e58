"""A model's doubt on its own, for callers that combine several before they rank."""

from typing import Any

from numpy.typing import ArrayLike

from ranked_batch import checks
from ranked_batch.arrays import Floats, Matrix, Rows, UncertaintyOf
from ranked_batch.estimators.base import training_from
from ranked_batch.method import find_method
from ranked_batch.pool import Pool, as_pool
from ranked_batch.process_settings import one_core
from ranked_batch.spaces import SpaceType
from ranked_batch.uncertainties.base import gather_evidence


def fit_uncertainty(
    X: Pool | Matrix,
    y: ArrayLike,
    *,
    estimator: Any = "auto",
    score: str = "auto",
    similarity: str | SpaceType = "cosine",
    weights: ArrayLike | None = None,
    seed: int = 0,
) -> UncertaintyOf | None:
    """A function from row numbers to scores in [0, 1], which `rank` takes as its `uncertainty`.

    None until two different answers have been seen. Arguments are as for `rank` with strategy
    "auto". Threads may share the function.
    """
    method = find_method(estimator=estimator, score=score, similarity=similarity)
    pool = as_pool(X)
    labels = checks.check_answers(y, len(pool))
    trust = None if weights is None else checks.check_weights(weights, labels)
    training = training_from(pool.memory, labels, trust, checks.check_seed(seed))
    if training is None:
        return None
    with one_core():
        evidence = gather_evidence(training, method.estimator, method.similarity)
        fitted = evidence.uncertainty(method.score)

    def uncertainty_of(rows: Rows) -> Floats:
        with one_core():
            return fitted(checks.check_rows("rows", rows, len(pool)))

    return uncertainty_of
