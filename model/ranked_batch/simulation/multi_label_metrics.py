"""How good multi-label predictions are, for all the points of a curve at once.

`predictions` has shape (points, test rows, classes) and `truth` (test rows, classes); both hold 0s
and 1s. As in `metrics`, a class with no test row is left out of macro-F1.
"""

import numpy as np

from ranked_batch.arrays import Floats, Marks


def micro_f1(predictions: Marks, truth: Marks) -> Floats:
    """The F1 of all marks together. Where every row has one class, that is the accuracy."""
    hits = (predictions & truth).sum(axis=(1, 2))
    return np.asarray(2 * hits / (predictions.sum(axis=(1, 2)) + truth.sum()).clip(min=1))


def macro_f1(predictions: Marks, truth: Marks) -> Floats:
    hits, actual = (predictions & truth).sum(axis=1), truth.sum(axis=0)
    scores = 2 * hits / (predictions.sum(axis=1) + actual).clip(min=1)
    return np.asarray(scores.sum(axis=1) / max(np.count_nonzero(actual), 1))


def balanced_recall(predictions: Marks, truth: Marks) -> Floats:
    """For each class, the mean of the shares found of its 1s and its 0s: a half for any guesser."""
    shares = []
    for mark in (0, 1):
        actual = (truth == mark).sum(axis=0)
        found = ((predictions == mark) & (truth == mark)).sum(axis=1)
        shares.append(found / np.where(actual, actual, np.nan))
    return np.asarray(np.mean(shares, axis=0))
