"""Logistic regression, lightly regularised because text vectors have unit length."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from sklearn.linear_model import LogisticRegression

from ranked_batch.answers import no_and_yes
from ranked_batch.arrays import Floats, Matrix, products
from ranked_batch.estimators.base import Predict, TrainingSet, softmax_of
from ranked_batch.estimators.sigmoids import fit_sigmoids, sigmoid
from ranked_batch.process_settings import QUIET_FIT

C = 20  # The inverse of the penalty on the weights, the same as in the savings benchmark's judge.
# Few rows of very many columns are quicker to fit in their span. The limits are set by judgement.
MOST_ROWS_FOR_SPAN = 2_500
COLUMNS_PER_ROW_FOR_SPAN = 8
JITTER = 1e-7  # Of the longest row's square. Copies would make the rows' products singular.


@dataclass(frozen=True)
class Linear:
    """A fitted logistic regression as plain arrays."""

    weights: Floats
    intercepts: Floats
    is_multi_label: bool

    def probabilities(self, points: Matrix) -> Floats:
        """Each class's probability for each point."""
        logits = points @ self.weights + self.intercepts
        return no_and_yes(sigmoid(logits)) if self.is_multi_label else softmax_of(logits)


def logistic(training: TrainingSet) -> Predict:
    """Fit a logistic regression, and predict with it for rows of the pool."""
    linear = fit_linear(training)
    return lambda rows: linear.probabilities(training.points(rows))


def fit_linear(training: TrainingSet) -> Linear:
    """Fit a logistic regression to the labelled rows, in the quicker of two equivalent ways."""
    labelled = training.points(training.rows)
    rows, columns = labelled.shape
    is_wide = rows <= MOST_ROWS_FOR_SPAN and columns >= max(1_000, COLUMNS_PER_ROW_FOR_SPAN * rows)
    weights, intercepts = (_fit_in_span if is_wide else _fit)(labelled, training)
    weights = np.ascontiguousarray(weights, np.float32)
    return Linear(weights, intercepts.astype(np.float32), training.is_multi_label)


def _fit(points: Matrix, training: TrainingSet) -> tuple[Floats, Floats]:
    if training.is_multi_label:
        return fit_sigmoids(points, training.classes, training.weights, C=C)
    with QUIET_FIT:
        model = LogisticRegression(alpha=1 / C, tol=1e-3).fit(
            points, training.classes, training.weights
        )
    return model.coef_.T, model.intercept_


def _fit_in_span(points: Matrix, training: TrainingSet) -> tuple[Floats, Floats]:
    """The same model from far fewer unknowns: its weights are sums of the labelled rows."""
    points = points.astype(np.float64)
    inner = products(points, points)
    inner[np.diag_indices_from(inner)] += JITTER * (inner.max() or 1)
    coordinates = cholesky(inner, lower=True)
    weights, intercepts = _fit(coordinates.astype(np.float32), training)
    return points.T @ solve_triangular(coordinates.T, weights), intercepts
