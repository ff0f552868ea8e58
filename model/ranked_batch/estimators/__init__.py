"""Sources of class probabilities. A new estimator is one file and one entry here."""

from functools import partial
from typing import Any

from sklearn.base import BaseEstimator, is_classifier

from ranked_batch.arrays import is_text_like
from ranked_batch.checks import look_up
from ranked_batch.estimators.base import Estimator, Predict, TrainingSet, class_by_class
from ranked_batch.estimators.gaussian_nb import gaussian_nb
from ranked_batch.estimators.knn import knn
from ranked_batch.estimators.logistic import logistic
from ranked_batch.estimators.multinomial_nb import multinomial_nb
from ranked_batch.estimators.rocchio import rocchio
from ranked_batch.estimators.scikit import adapt, classifier_named
from ranked_batch.estimators.trees import trees

ESTIMATORS: dict[str, Estimator] = {
    "knn": knn,
    "gaussian-nb": partial(class_by_class, gaussian_nb),
    "rocchio": partial(class_by_class, rocchio),
    "multinomial-nb": partial(class_by_class, multinomial_nb),
    "logistic": logistic,
    "trees": trees,
}


def suited_to_features(training: TrainingSet) -> Predict:
    """Fit logistic regression to what looks like text, and trees to what looks like a table."""
    return logistic(training) if is_text_like(training.memory.X) else trees(training)


def find_estimator(estimator: Any, *, automatic: Estimator = suited_to_features) -> Estimator:
    """The estimator for one of our names, or for a scikit-learn classifier or its name."""
    named = {"auto": automatic, **ESTIMATORS}
    if isinstance(estimator, str) and estimator not in named:
        found = classifier_named(estimator)
        estimator = estimator if found is None else found
    if isinstance(estimator, BaseEstimator) and is_classifier(estimator):
        return adapt(estimator)
    return look_up(
        "estimator", estimator, named, otherwise="a scikit-learn classifier, such as 'LinearSVC'"
    )
