"""Variance reduction: how much a label would steady the pool's predictions (Cardoso 2012, 2.2.4).

The closed form needs a model's Fisher information, so this fits a logistic regression of its own,
on the features' main directions, and takes each class against the rest.
"""

from collections.abc import Callable

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.utils.extmath import randomized_svd

from ranked_batch.arrays import Floats, Rows, row_dots
from ranked_batch.estimators.base import TrainingSet
from ranked_batch.estimators.sigmoids import fit_sigmoids, sigmoid
from ranked_batch.process_settings import QUIET_FIT
from ranked_batch.uncertainties.base import Evidence, Scorer

DIRECTIONS = 32  # The main directions that are kept. Set by judgement: the cost is their square.
PRIOR_VARIANCE = 20  # Of the weights: the same penalty as in the estimator `logistic`.


def variance_reduction(evidence: Evidence) -> Scorer:
    """Score a row by how much its label would lower the variance of the pool's predictions."""
    training, sample = evidence.training, evidence.pool_sample()
    project = _projection(training, np.union1d(sample, training.rows))
    labelled, pool = project(training.rows), project(sample)
    probabilities_of = _fit(labelled, training)

    def slopes(points: Floats) -> Floats:
        """p(1 - p), a row for each class."""
        probabilities = probabilities_of(points).T
        return np.asarray(probabilities * (1 - probabilities))

    fisher = _scatter(labelled, slopes(labelled)) + np.eye(pool.shape[1]) / PRIOR_VARIANCE
    covariances = np.linalg.inv(fisher)
    # The pool's variance (equation 2.12) is the trace of these times the covariances.
    gradients = _scatter(pool, slopes(pool) ** 2)

    def reductions(points: Floats) -> Floats:
        total = np.zeros(len(points))
        for slope, covariance, gradient in zip(slopes(points), covariances, gradients, strict=True):
            # One more label is a rank-one change to the Fisher information.
            moved = points @ covariance
            total += (
                slope * row_dots(moved @ gradient, moved) / (1 + slope * row_dots(moved, points))
            )
        return total

    typical = reductions(pool).mean() or 1

    def scores(rows: Rows, probabilities: Floats) -> Floats:
        reduced = reductions(project(rows))
        return reduced / (reduced + typical)

    return scores


def _fit(points: Floats, training: TrainingSet) -> Callable[[Floats], Floats]:
    if training.is_multi_label:
        weights, intercepts = fit_sigmoids(points, training.classes, None, C=PRIOR_VARIANCE)
        return lambda others: sigmoid(others @ weights + intercepts)
    with QUIET_FIT:
        model = LogisticRegression(alpha=1 / PRIOR_VARIANCE, fit_intercept=False, tol=1e-3)
        model.fit(points, training.classes)
    return lambda others: np.asarray(model.predict_proba(others))


def _projection(training: TrainingSet, rows: Rows) -> Callable[[Rows], Floats]:
    """From row numbers to centred points of about unit length, with a 1 for the intercept."""
    sample = training.points(rows).astype(np.float64)
    directions = randomized_svd(sample, DIRECTIONS, n_iter=2, random_state=training.seed)[2].T
    spread = sample @ directions
    centre, scale = spread.mean(axis=0), np.sqrt(spread.var(axis=0).sum()) or 1
    return lambda rows: np.column_stack(
        [(training.points(rows) @ directions - centre) / scale, np.ones(len(rows))]
    )


def _scatter(points: Floats, weights: Floats) -> Floats:
    """For each row of weights, the weighted sum of the points' outer products."""
    return np.stack([(points.T * row) @ points for row in weights])
