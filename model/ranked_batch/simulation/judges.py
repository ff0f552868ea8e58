"""Judges: models that are trained on growing prefixes of an order, to show how good it is."""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

import numpy as np

from ranked_batch.answers import read_answers
from ranked_batch.arrays import Matrix, Rows, stacked
from ranked_batch.estimators import find_estimator
from ranked_batch.estimators.base import Estimator, TrainingSet
from ranked_batch.pool import Pool

# (X_ordered, y_ordered, X_test, sizes, seed) -> class numbers of shape (len(sizes), test rows)
# With a multi-label y, 0s and 1s of shape (len(sizes), test rows, classes).
Judge = Callable[[Matrix, Rows, Matrix, Rows, int], Rows]


def find_judge(judge: Any) -> Judge:
    """A caller's own judge as it is, or one made from anything that `rank` takes as estimator."""
    if callable(judge) and not isinstance(judge, type):
        return cast(Judge, judge)
    return partial(_likeliest_classes, find_estimator(judge))


def _likeliest_classes(
    estimator: Estimator, X_ordered: Matrix, y_ordered: Rows, X_test: Matrix, sizes: Rows, seed: int
) -> Rows:
    memory = Pool(stacked(X_ordered, X_test)).memory
    test_rows = np.arange(len(y_ordered), len(memory))
    predictions = np.empty((len(sizes), len(test_rows), *y_ordered.shape[1:]), y_ordered.dtype)
    for point, size in enumerate(sizes):
        classes, to_labels = read_answers(y_ordered[:size])
        if classes.any():
            predict = estimator(TrainingSet(memory, np.arange(size), classes, seed))
            predictions[point] = to_labels(predict(test_rows).argmax(axis=-1))
        else:
            predictions[point] = y_ordered[0]
    return predictions
