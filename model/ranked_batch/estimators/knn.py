"""The thesis's estimator: each class's share of the ten nearest labelled rows (algorithm 2)."""

import numpy as np

from ranked_batch.answers import no_and_yes
from ranked_batch.arrays import Floats, Rows, as_shares
from ranked_batch.estimators.base import Predict, TrainingSet
from ranked_batch.estimators.voters import recall_voters


def knn(training: TrainingSet) -> Predict:
    voters = recall_voters(training)
    place_of = np.zeros(len(training.memory), np.intp)
    place_of[training.rows] = np.arange(len(training.rows))
    weights = np.ones(len(training.rows)) if training.weights is None else training.weights
    class_count = training.classes.max() + 1

    def predict(rows: Rows) -> Floats:
        nearest = place_of[voters.of(rows)]
        if training.is_multi_label:
            return _shares_of_marks(training.classes[nearest], weights[nearest])
        return _shares_of_classes(training.classes[nearest], weights[nearest], class_count)

    return predict


def _shares_of_classes(votes: Rows, weights: Floats, class_count: int) -> Floats:
    cells = votes + class_count * np.arange(len(votes))[:, np.newaxis]
    counts = np.bincount(cells.ravel(), weights.ravel(), minlength=len(votes) * class_count)
    return as_shares(counts.reshape(len(votes), class_count).astype(float))


def _shares_of_marks(votes: Rows, weights: Floats) -> Floats:
    return no_and_yes(np.einsum("rv,rvc->rc", as_shares(weights), votes).clip(max=1))
