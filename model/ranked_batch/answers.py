"""From a caller's labels to the classes that an estimator learns, and back."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ranked_batch.arrays import Floats, Marks, Rows


class Answers(NamedTuple):
    classes: Rows  # Numbered from 0 with no gaps; or a 0/1 matrix, with no constant column.
    to_labels: Callable[[Rows], Rows]  # From such classes to the caller's own form.

    @property
    def vary(self) -> bool:
        return bool(self.classes.any())


def read_answers(labels: Rows) -> Answers:
    """`labels` are those of labelled rows only, and are at least one."""
    if labels.ndim == 1:
        seen, classes = np.unique(labels, return_inverse=True)
        return Answers(classes, seen.__getitem__)
    varies = labels.min(axis=0) < labels.max(axis=0)
    marks = labels[:, varies]
    if marks.sum(axis=1).max() <= 1:
        # Classes that exclude each other are better learnt as such. No mark is one class more.
        numbers = marks @ np.arange(1, marks.shape[1] + 1)
        _, examples, classes = np.unique(numbers, return_index=True, return_inverse=True)
        return Answers(classes, labels[examples].__getitem__)

    def to_labels(found: Rows) -> Rows:
        full = np.tile(labels[0], (len(found), 1))
        full[:, varies] = found
        return full

    return Answers(marks, to_labels)


def no_and_yes(probabilities: Floats | Marks) -> Floats:
    """Each class of a multi-label answer as a choice between two, along a new last axis."""
    return np.stack([1 - probabilities, probabilities], axis=-1)
