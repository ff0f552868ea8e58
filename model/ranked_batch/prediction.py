"""The model of a ranking on its own: its labels for rows, and its uncertainty about them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ranked_batch import checks
from ranked_batch.answers import Prediction, read_answers, two_best
from ranked_batch.arrays import Floats, Matrix, Rows, UncertaintyOf
from ranked_batch.cores import on_all_cores, row_blocks
from ranked_batch.estimators import find_estimator
from ranked_batch.estimators.base import fit_estimator, training_from
from ranked_batch.method import find_method
from ranked_batch.pool import Pool, as_pool
from ranked_batch.process_settings import one_core
from ranked_batch.spaces import SpaceType
from ranked_batch.uncertainties.base import Evidence


def predict(
    X: Pool | Matrix,
    y: ArrayLike,
    *,
    estimator: Any = "auto",
    weights: ArrayLike | None = None,
    seed: int = 0,
    rows: ArrayLike | None = None,
) -> Prediction:
    """Fit the estimator to the labelled rows, and label `rows`: all by default.

    The other arguments are as for `rank`.
    """
    pool = as_pool(X)
    labels = checks.check_answers(y, len(pool))
    wanted = np.arange(len(pool)) if rows is None else checks.check_rows("rows", rows, len(pool))
    trust = None if weights is None else checks.check_weights(weights, labels)
    training = training_from(pool.memory, labels, trust, checks.check_seed(seed))
    if training is None:
        raise ValueError("y must hold two classes at least, or two different rows of a matrix")
    if not len(wanted):
        return Prediction(labels[:0], np.empty(0), labels[:0], np.empty(0))
    with one_core():
        fitted = fit_estimator(find_estimator(estimator), training)
        groups = (wanted[block] for block in row_blocks(len(wanted)))
        parts = on_all_cores(lambda group: two_best(fitted(group)), groups)
    classes, confidences, rivals, rival_confidences = map(np.concatenate, zip(*parts, strict=True))
    _, to_labels = read_answers(labels[training.rows])
    return Prediction(to_labels(classes), confidences, to_labels(rivals), rival_confidences)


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
    """Fit a model, and return its uncertainty as a function of row numbers, for `rank` to take.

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
        fitted = Evidence(training, method.estimator, method.similarity).uncertainty(method.score)

    def uncertainty_of(rows: Rows) -> Floats:
        with one_core():
            return fitted(checks.check_rows("rows", rows, len(pool)))

    return uncertainty_of
