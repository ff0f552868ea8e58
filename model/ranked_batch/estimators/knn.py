"""The thesis's estimator: each class's share of the ten nearest labelled rows (algorithm 2)."""

import numpy as np

from ranked_batch.answers import no_and_yes
from ranked_batch.arrays import Floats, Rows, as_shares, row_counts
from ranked_batch.estimators.base import Predict, TrainingSet
from ranked_batch.estimators.voters import recall_voters


def knn(training: TrainingSet) -> Predict:
    """Predict by the weighted votes of each row's nearest labelled rows."""
    voters = recall_voters(training)
    place_of = np.zeros(len(training.memory), np.intp)
    place_of[training.rows] = np.arange(len(training.rows))
    weights = np.ones(len(training.rows)) if training.weights is None else training.weights
    class_count = int(training.classes.max()) + 1

    def predict(rows: Rows) -> Floats:
        nearest = place_of[voters.of(rows)]
        votes, trust = training.classes[nearest], weights[nearest]
        if training.is_multi_label:
            return no_and_yes(np.einsum("rv,rvc->rc", as_shares(trust), votes).clip(max=1))
        return as_shares(row_counts(votes, class_count, trust))

    return predict
