"""How good predictions are (Cardoso 2012, section 4.3), for all the points of a curve at once.

`predictions` has shape (points, test rows) and `truth` shape (test rows,); both hold class numbers.
A class with no test row has no recall (NaN) and is left out of macro-F1, so that every point of a
curve averages the same classes. Predicting it still counts as a miss for the row's true class.
"""

import numpy as np
from numpy.typing import NDArray

from ranked_batch.arrays import Floats, Rows


def accuracy(predictions: Rows, truth: Rows) -> Floats:
    """The share of rows predicted right, of shape (points,)."""
    return np.asarray((predictions == truth).mean(axis=1))


def macro_f1(predictions: Rows, truth: Rows) -> Floats:
    """The mean F1 of the classes in `truth`, of shape (points,). One never predicted scores 0."""
    classes = max(predictions.max(), truth.max()) + 1
    present, actual = np.unique(truth, return_counts=True)
    hits = _count(predictions, classes, predictions == truth)[:, present]
    predicted = _count(predictions, classes)[:, present]
    return np.asarray((2 * hits / (predicted + actual)).mean(axis=1))


def class_recall(predictions: Rows, truth: Rows, classes: int) -> Floats:
    """The share found of each of the classes 0 to `classes` - 1, of shape (points, classes)."""
    actual = np.bincount(truth, minlength=classes)
    return _count(predictions, classes, predictions == truth) / np.where(actual, actual, np.nan)


def _count(predictions: Rows, classes: int, counts: NDArray[np.bool_] | None = None) -> Floats:
    """How often each class is predicted at each point, in all rows or in those that count."""
    points = len(predictions)
    cells = predictions + classes * np.arange(points)[:, np.newaxis]
    weights = None if counts is None else counts.ravel()
    return np.bincount(cells.ravel(), weights, points * classes).reshape(points, -1).astype(float)
