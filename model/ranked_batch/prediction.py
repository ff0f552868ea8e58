"""What the model that a ranking uses makes of each row."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ranked_batch import checks
from ranked_batch.arrays import Floats, Matrix, Rows
from ranked_batch.cores import by_blocks
from ranked_batch.estimators import find_estimator, suited_to_features
from ranked_batch.estimators.base import fit_estimator, training_from
from ranked_batch.pool import Pool
from ranked_batch.process_settings import one_core


class Prediction(NamedTuple):
    """For each row, the likeliest class and the estimator's probability for it."""

    labels: Rows
    confidences: Floats


def predict(
    X: Pool | Matrix,
    y: ArrayLike,
    *,
    estimator: Any = "auto",
    weights: ArrayLike | None = None,
    seed: int = 0,
) -> Prediction:
    """Fit the estimator to the labelled rows, and label every row. Arguments are as for `rank`."""
    pool = X if isinstance(X, Pool) else Pool(X)
    labels = checks.check_labels(y, len(pool))
    trust = None if weights is None else checks.check_weights(weights, labels)
    training = training_from(pool.memory, labels, trust, checks.check_seed(seed))
    if training is None:
        raise ValueError("y must hold two classes at least")
    with one_core():
        fitted = fit_estimator(find_estimator(estimator, automatic=suited_to_features), training)

        def best(rows: Rows) -> Floats:
            probabilities = fitted(rows)
            return np.column_stack([probabilities.argmax(axis=1), probabilities.max(axis=1)])

        classes, confidences = by_blocks(best, np.arange(len(pool))).T
    return Prediction(np.unique(labels[training.rows])[classes.astype(np.intp)], confidences)
