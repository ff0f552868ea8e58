"""How good predictions are (Cardoso 2012, section 4.3), for all the points of a curve at once.

`predictions` has shape (points, test rows) and `truth` shape (test rows,); both hold class numbers.
Multi-label ones hold 0s and 1s instead, along one more axis for the classes.
A class with no test row has no recall (NaN) and is left out of macro-F1, so that every point of a
curve averages the same classes. Predicting it still counts as a miss for the row's true class.
"""

import numpy as np

from ranked_batch.arrays import Floats, Marks, Rows, row_counts


def accuracy(predictions: Rows, truth: Rows) -> Floats:
    """The share of rows predicted right, of shape (points,)."""
    return np.asarray((predictions == truth).mean(axis=1))


def macro_f1(predictions: Rows, truth: Rows) -> Floats:
    """The mean F1 of the classes in `truth`, of shape (points,). One never predicted scores 0."""
    classes = int(max(predictions.max(), truth.max())) + 1
    present, actual = np.unique(truth, return_counts=True)
    hits = row_counts(predictions, classes, predictions == truth)[:, present]
    predicted = row_counts(predictions, classes)[:, present]
    return np.asarray((2 * hits / (predicted + actual)).mean(axis=1))


def class_recall(predictions: Rows, truth: Rows, classes: int) -> Floats:
    """The share found of each of the classes 0 to `classes` - 1, of shape (points, classes)."""
    actual = np.bincount(truth, minlength=classes)
    hits = row_counts(predictions, classes, predictions == truth)
    return np.asarray(hits / np.where(actual, actual, np.nan))


def micro_f1(predictions: Marks, truth: Marks) -> Floats:
    """The F1 of all multi-label marks together. With one mark a row, that is the accuracy."""
    hits = (predictions & truth).sum(axis=(1, 2))
    return np.asarray(2 * hits / (predictions.sum(axis=(1, 2)) + truth.sum()).clip(min=1))


def multi_label_macro_f1(predictions: Marks, truth: Marks) -> Floats:
    """The mean F1 of the classes that some test row is marked with."""
    hits, actual = (predictions & truth).sum(axis=1), truth.sum(axis=0)
    scores = 2 * hits / (predictions.sum(axis=1) + actual).clip(min=1)
    return np.asarray(scores.sum(axis=1) / (np.count_nonzero(actual) or 1))


def balanced_recall(predictions: Marks, truth: Marks) -> Floats:
    """For each class, the mean of the shares found of its 1s and its 0s: a half for any guesser."""
    shares = []
    for mark in (0, 1):
        actual = (truth == mark).sum(axis=0)
        found = ((predictions == mark) & (truth == mark)).sum(axis=1)
        shares.append(found / np.where(actual, actual, np.nan))
    return np.asarray(np.mean(shares, axis=0))
