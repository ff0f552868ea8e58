"""Any scikit-learn classifier, given as an object or by the name of its class."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial

from sklearn.base import BaseEstimator, clone
from sklearn.utils import all_estimators

from ranked_batch.arrays import Floats, Rows
from ranked_batch.estimators.base import Estimator, Predict, TrainingSet, class_by_class


class EstimatorError(ValueError):
    """The caller's classifier refused these features or labels."""


def adapt(classifier: BaseEstimator) -> Estimator:
    """Make an estimator of a scikit-learn classifier, which must give some confidence."""
    if not (hasattr(classifier, "predict_proba") or hasattr(classifier, "decision_function")):
        raise ValueError(
            f"estimator {classifier!r} gives no confidence; "
            "choose a classifier with predict_proba or decision_function"
        )
    return partial(class_by_class, partial(_fit_clone, classifier))


@cache
def classifier_named(name: str) -> BaseEstimator | None:
    """A new scikit-learn classifier of this name, or None. A form's input must import nothing."""
    found = dict(all_estimators("classifier")).get(name)
    try:
        return found and found()
    except TypeError:
        raise ValueError(
            f"estimator {name!r} wraps another classifier, so a name is not enough; "
            "choose one that works with its default arguments"
        ) from None


def _fit_clone(classifier: BaseEstimator, training: TrainingSet) -> Predict:
    seeds = {
        name: training.seed
        for name, value in classifier.get_params().items()
        if name.rpartition("__")[2] == "random_state" and value is None
    }
    with _blamed(classifier):
        fitted = training.fit(clone(classifier).set_params(**seeds), training.memory.X.__getitem__)

    def predict(rows: Rows) -> Floats:
        with _blamed(classifier):
            return fitted(rows)

    return predict


@contextmanager
def _blamed(classifier: BaseEstimator) -> Iterator[None]:
    try:
        yield
    # A refusal of sparse input is a TypeError, and one of an unseen category an IndexError.
    except (ValueError, TypeError, IndexError) as error:
        raise EstimatorError(f"estimator {classifier!r} cannot use this data: {error}") from error
