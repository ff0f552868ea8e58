"""Rocchio: each class's share of the similarity to all centroids (Cardoso 2012, algorithm 4)."""

from ranked_batch.arrays import Floats, Rows, as_shares
from ranked_batch.estimators.base import Predict, TrainingSet
from ranked_batch.spaces.euclidean import Euclidean

LEAST_SIMILARITY = 1e-12  # A row can be as far from every centroid as the pool is wide.


def rocchio(training: TrainingSet) -> Predict:
    """Predict by how near a row is to the mean of each class's labelled rows."""
    space = training.memory.space(Euclidean)
    centroids = training.class_means(space.points(training.rows))

    def predict(rows: Rows) -> Floats:
        similarities = 1 - space.between(space.points(rows), centroids)
        return as_shares(similarities.clip(LEAST_SIMILARITY))

    return predict
