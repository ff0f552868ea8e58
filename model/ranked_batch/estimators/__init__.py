"""Sources of class probabilities. A new estimator is one file and one entry here."""

from functools import partial
from typing import Any

from scipy import sparse
from sklearn.base import BaseEstimator, clone, is_classifier

from ranked_batch.checks import look_up
from ranked_batch.estimators.base import Estimator, Predict, Training
from ranked_batch.estimators.knn import knn
from ranked_batch.estimators.logistic import logistic
from ranked_batch.estimators.trees import trees

ESTIMATORS: dict[str, Estimator] = {"knn": knn, "logistic": logistic, "trees": trees}

TEXT_LIKE_COLUMNS = 200


def suited_to_features(training: Training) -> Predict:
    """Logistic regression for what looks like text, trees for what looks like a table."""
    X = training.memory.X
    is_text_like = sparse.issparse(X) or X.shape[1] >= TEXT_LIKE_COLUMNS
    return logistic(training) if is_text_like else trees(training)


def find_estimator(estimator: Any, *, automatic: Estimator) -> Estimator:
    if not (isinstance(estimator, BaseEstimator) and is_classifier(estimator)):
        return look_up("estimator", estimator, {"auto": automatic, **ESTIMATORS})
    if not (hasattr(estimator, "predict_proba") or hasattr(estimator, "decision_function")):
        raise ValueError(
            f"estimator {estimator!r} gives no confidence; "
            "choose a classifier with predict_proba or decision_function"
        )
    return partial(_fit_clone, estimator)


def _fit_clone(classifier: BaseEstimator, training: Training) -> Predict:
    seeds = {
        name: training.seed
        for name, value in classifier.get_params().items()
        if name.rpartition("__")[2] == "random_state" and value is None
    }
    return training.fit(clone(classifier).set_params(**seeds), training.memory.X)
