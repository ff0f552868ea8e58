"""The thesis's estimator: each class's share of the ten nearest labelled rows (algorithm 2)."""

import numpy as np

from ranked_batch.arrays import Floats, Rows, blocks, smallest
from ranked_batch.estimators.base import Predict, Training
from ranked_batch.spaces.base import MOST_DISTANCES
from ranked_batch.spaces.squared_euclidean import SquaredEuclidean

VOTERS = 10


def knn(training: Training) -> Predict:
    space = training.memory.space(SquaredEuclidean)
    class_count = training.classes.max() + 1

    def predict(rows: Rows) -> Floats:
        # With ten labels or fewer they all vote, so every row is equally uncertain.
        votes = np.empty((len(rows), min(VOTERS, len(training.rows))), np.intp)
        for block in blocks(len(rows), max(1, MOST_DISTANCES // len(training.rows))):
            nearest = smallest(space.distances(rows[block], training.rows), VOTERS)
            votes[block] = training.classes[nearest]
        votes += class_count * np.arange(len(rows))[:, np.newaxis]
        counts = np.bincount(votes.ravel(), minlength=len(rows) * class_count)
        return np.asarray(counts.reshape(len(rows), class_count) / votes.shape[1])

    return predict
