"""Turns a caller's labels into the classes that an estimator learns, and its answers back."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ranked_batch.arrays import Floats, Marks, Rows


class Prediction(NamedTuple):
    """For each row, the likeliest class and the estimator's probability for it.

    Multi-label answers give a 0/1 matrix, and the probability that the whole row is right.
    `rivals` are the next likeliest, in the same form.
    """

    labels: Rows
    confidences: Floats
    rivals: Rows
    rival_confidences: Floats


@dataclass(frozen=True)
class ToLabels:
    """A function that turns an estimator's classes back into the caller's own labels."""

    examples: Rows  # A label of each class; or with `varies`, any one label.
    varies: NDArray[np.bool_] | None = None  # The columns that are learnt, each on its own.

    def __call__(self, classes: Rows) -> Rows:
        if self.varies is None:
            return self.examples[classes]
        full = np.tile(self.examples, (len(classes), 1))
        full[:, self.varies] = classes
        return full


def read_answers(labels: Rows) -> tuple[Rows, ToLabels]:
    """Turn the labels of one row or more into classes to learn, and give the way back.

    The classes are numbered from 0 with no gaps, or are a 0/1 matrix with no constant column.
    """
    if labels.ndim == 1:
        seen, classes = np.unique(labels, return_inverse=True)
        return classes, ToLabels(seen)
    varies = labels.min(axis=0) < labels.max(axis=0)
    marks = labels[:, varies]
    if marks.sum(axis=1).max() <= 1:
        # Classes that exclude each other are better learnt as such. No mark is one class more.
        numbers = marks @ np.arange(1, marks.shape[1] + 1)
        _, examples, classes = np.unique(numbers, return_index=True, return_inverse=True)
        return classes, ToLabels(labels[examples])
    return marks, ToLabels(labels[:1], varies)


def no_and_yes(probabilities: Floats | Marks) -> Floats:
    """Each class of a multi-label answer as a choice between two, along a new last axis."""
    return np.stack([1 - probabilities, probabilities], axis=-1)


def two_best(probabilities: Floats) -> Prediction:
    """The two likeliest answers. Multi-label ones differ in the one class that is least sure."""
    by_choice = probabilities.reshape(len(probabilities), -1, probabilities.shape[-1])
    order = np.argsort(-by_choice, axis=-1, kind="stable")[..., :2]
    first, second = np.moveaxis(np.take_along_axis(by_choice, order, axis=-1), -1, 0)
    weakest = np.arange(len(first)), (second / first).argmax(axis=1)
    best, rivals = order[..., 0], order[..., 0].copy()
    rivals[weakest] = order[..., 1][weakest]
    confidences, shape = first.prod(axis=1, dtype=np.float64), probabilities.shape[:-1]
    rival_confidences = confidences * (second / first)[weakest]
    return Prediction(best.reshape(shape), confidences, rivals.reshape(shape), rival_confidences)
