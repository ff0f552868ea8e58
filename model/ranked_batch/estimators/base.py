"""What an estimator is given, and the one place where a scikit-learn classifier is fitted."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import softmax

from ranked_batch.arrays import Floats, Matrix, Rows, filled_columns
from ranked_batch.memory import Memory
from ranked_batch.process_settings import QUIET_FIT
from ranked_batch.spaces.squared_euclidean import SquaredEuclidean

Predict = Callable[[Rows], Floats]  # From row numbers to a probability for each class seen.


@dataclass(frozen=True)
class Training:
    """The labelled rows and their classes, which are numbered from 0 and are at least two."""

    memory: Memory
    rows: Rows
    classes: Rows
    seed: int

    def points(self, rows: Rows) -> Matrix:
        """Rows without large offsets, for a model that no shift changes.

        Sparse columns that no labelled row fills teach nothing, and are left out.
        """
        points = self.memory.space(SquaredEuclidean).points(rows)
        return points[:, self._filled_columns] if sparse.issparse(points) else points

    @cached_property
    def _filled_columns(self) -> Rows:
        return filled_columns(self.memory.space(SquaredEuclidean).points(self.rows))

    def class_means(self, values: Matrix) -> Matrix:
        """A row for each class, from a row for each labelled row."""
        shares = 1 / np.bincount(self.classes)[self.classes]
        return sparse.csc_array((shares, self.classes, np.arange(len(shares) + 1))) @ values

    def fit(self, classifier: Any, features_of: Callable[[Rows], Matrix]) -> Predict:
        with QUIET_FIT:
            classifier.fit(features_of(self.rows), self.classes)
        return lambda rows: _probabilities(classifier, features_of(rows))


Estimator = Callable[[Training], Predict]


def _probabilities(classifier: Any, X: Matrix) -> Floats:
    if hasattr(classifier, "predict_proba"):
        return np.asarray(classifier.predict_proba(X))
    return softmax_of(classifier.decision_function(X))


def softmax_of(decisions: Floats) -> Floats:
    """Probabilities from a decision for each class, or from the one decision between two."""
    decisions = decisions.reshape(len(decisions), -1)
    if decisions.shape[1] == 1:
        decisions = np.column_stack([np.zeros_like(decisions), decisions])
    return np.asarray(softmax(decisions, axis=1))
