"""Judges: models that are trained on growing prefixes of an order, to show how good it is."""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

import numpy as np

from ranked_batch.answers import read_answers
from ranked_batch.arrays import Matrix, Rows, stacked
from ranked_batch.estimators import find_estimator, suited_to_features
from ranked_batch.estimators.base import Estimator, TrainingSet
from ranked_batch.pool import Pool

# (X_ordered, y_ordered, X_test, sizes, seed) -> class numbers of shape (len(sizes), test rows)
# With a multi-label y, 0s and 1s of shape (len(sizes), test rows, classes).
Judge = Callable[[Matrix, Rows, Matrix, Rows, int], Rows]


def find_judge(judge: Any) -> Judge:
    is_judge = callable(judge) and not isinstance(judge, type)
    return cast(Judge, judge) if is_judge else estimator_judge(judge)


def estimator_judge(estimator: Any = "auto") -> Judge:
    """A judge from anything that `rank` takes as its estimator.

    "auto" is logistic regression for what looks like text, and trees for what looks like a table.
    """
    return partial(_likeliest_classes, find_estimator(estimator, automatic=suited_to_features))


def _likeliest_classes(
    estimator: Estimator, X_ordered: Matrix, y_ordered: Rows, X_test: Matrix, sizes: Rows, seed: int
) -> Rows:
    memory = Pool(stacked(X_ordered, X_test)).memory
    test_rows = np.arange(len(y_ordered), len(memory))
    predictions = np.empty((len(sizes), len(test_rows), *y_ordered.shape[1:]), y_ordered.dtype)
    for point, size in enumerate(sizes):
        answers = read_answers(y_ordered[:size])
        if answers.vary:
            predict = estimator(TrainingSet(memory, np.arange(size), answers.classes, seed))
            predictions[point] = answers.to_labels(predict(test_rows).argmax(axis=-1))
        else:
            predictions[point] = y_ordered[0]
    return predictions
