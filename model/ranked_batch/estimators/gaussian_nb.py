"""Gaussian naive Bayes (Cardoso 2012, 3.2 to 3.4), as matrix products: sparse stays sparse."""

import numpy as np
from scipy.special import softmax

from ranked_batch.arrays import Floats, Rows, dense
from ranked_batch.estimators.base import Predict, TrainingSet

SMOOTHING = 1e-9  # Of the widest column's variance, as in scikit-learn.


def gaussian_nb(training: TrainingSet) -> Predict:
    """Fit a normal distribution to each column in each class, and predict by Bayes's rule."""
    labelled = training.points(training.rows).astype(np.float64)
    shares = np.bincount(training.classes, training.weights)
    shares = shares / shares.sum()
    means, squares = (dense(training.class_means(part)) for part in (labelled, labelled**2))
    widest = (shares @ squares - (shares @ means) ** 2).max()
    variances = (squares - means**2).clip(min=0) + (SMOOTHING * widest if widest > 0 else 1)
    constants = np.log(shares) - (np.log(variances) + means**2 / variances).sum(axis=1) / 2
    linear, quadratic = (np.ascontiguousarray((part / variances).T) for part in (means, -0.5))

    def predict(rows: Rows) -> Floats:
        points = training.points(rows).astype(np.float64)
        return np.asarray(softmax(points**2 @ quadratic + points @ linear + constants, axis=1))

    return predict
