"""What an estimator is given, and the one place where a scikit-learn classifier is fitted."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.utils.validation import has_fit_parameter

from ranked_batch.answers import no_and_yes, read_answers
from ranked_batch.arrays import Floats, Matrix, Rows, filled_columns
from ranked_batch.checks import has_label
from ranked_batch.memory import Memory
from ranked_batch.process_settings import QUIET_FIT
from ranked_batch.spaces.squared_euclidean import SquaredEuclidean

# From row numbers to a probability for each class seen. For multi-label answers the shape is
# (rows, classes, 2): the probabilities of no and of yes.
Predict = Callable[[Rows], Floats]


@dataclass(frozen=True)
class TrainingSet:
    """The labelled rows that an estimator learns from, and their classes."""

    memory: Memory
    rows: Rows
    classes: Rows  # Numbered from 0, and at least two; or for multi-label answers, a 0/1 matrix.
    seed: int
    pool_weights: Floats | None = None  # How far each row's label is trusted, if not all alike.

    @property
    def is_multi_label(self) -> bool:
        """Whether a row can have several classes."""
        return self.classes.ndim == 2

    @property
    def weights(self) -> Floats | None:
        """How far each labelled row is trusted; None if all alike."""
        return None if self.pool_weights is None else self.pool_weights[self.rows]

    def points(self, rows: Rows) -> Matrix:
        """Rows without large offsets, for a model that no shift changes.

        Sparse columns that no labelled row fills teach nothing, and are left out.
        """
        points = self.memory.space(SquaredEuclidean).points(rows)
        return points[:, self.sparse_columns] if sparse.issparse(points) else points

    @cached_property
    def sparse_columns(self) -> Rows:
        """The columns of a sparse matrix that some labelled row fills."""
        return filled_columns(self.memory.space(SquaredEuclidean).points(self.rows))

    def class_means(self, values: Matrix) -> Matrix:
        """The weighted mean of `values` in each class. They have a row for each labelled row."""
        weights = 1 if self.weights is None else self.weights
        shares = weights / np.bincount(self.classes, self.weights)[self.classes]
        return sparse.csc_array((shares, self.classes, np.arange(len(shares) + 1))) @ values

    def fit(self, classifier: Any, features_of: Callable[[Rows], Matrix]) -> Predict:
        """Fit a scikit-learn classifier to the labelled rows, with weights if it takes them."""
        is_weighted = self.weights is not None and has_fit_parameter(classifier, "sample_weight")
        weights = {"sample_weight": self.weights} if is_weighted else {}
        with QUIET_FIT:
            classifier.fit(features_of(self.rows), self.classes, **weights)
        if hasattr(classifier, "predict_proba"):
            return lambda rows: np.asarray(classifier.predict_proba(features_of(rows)))
        return lambda rows: softmax_of(classifier.decision_function(features_of(rows)))


Estimator = Callable[[TrainingSet], Predict]


def training_from(
    memory: Memory, labels: Rows, weights: Floats | None, seed: int
) -> TrainingSet | None:
    """Gather a pool's labelled rows. None until two different answers have been seen."""
    rows = np.flatnonzero(has_label(labels))
    if not len(rows) or not (classes := read_answers(labels[rows])[0]).any():
        return None
    return TrainingSet(memory, rows, classes, seed, weights)


def class_by_class(estimator: Estimator, training: TrainingSet) -> Predict:
    """Fit a single-label estimator: once, or to multi-label answers once for each class."""
    if not training.is_multi_label:
        return estimator(training)

    def fit_one(marks: Rows) -> Predict:
        if marks.min() == marks.max():  # A committee's sample can miss a class.
            return lambda rows: no_and_yes(np.full(len(rows), float(marks[0])))
        return fit_estimator(estimator, replace(training, classes=marks.astype(np.intp)))

    fitted = [fit_one(marks) for marks in training.classes.T]
    return lambda rows: np.stack([predict(rows) for predict in fitted], axis=1)


def fit_estimator(estimator: Estimator, training: TrainingSet) -> Predict:
    """Fit an estimator. Where it gives no probabilities, all classes count as equally likely."""
    fitted = estimator(training)

    def predict(rows: Rows) -> Floats:
        probabilities = fitted(rows)
        # Some classifiers answer NaN when no column varies, or all zeros for an outlier.
        totals = probabilities.sum(axis=-1, keepdims=True)
        is_known = np.isfinite(totals) & (totals > 0)
        if is_known.all():
            return probabilities
        return np.where(is_known, probabilities, 1 / probabilities.shape[-1])

    return predict


def softmax_of(decisions: Floats) -> Floats:
    """Probabilities from a decision for each class, or from the one decision between two."""
    decisions = decisions.reshape(len(decisions), -1)
    if decisions.shape[1] == 1:
        decisions = np.column_stack([np.zeros_like(decisions), decisions])
    return np.asarray(softmax(decisions, axis=1))
