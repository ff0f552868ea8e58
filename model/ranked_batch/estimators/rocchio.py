"""Rocchio: each class's share of the similarity to all centroids (Cardoso 2012, algorithm 4)."""

from ranked_batch.arrays import Floats, Rows, as_shares
from ranked_batch.estimators.base import Predict, TrainingSet, class_by_class
from ranked_batch.spaces.euclidean import Euclidean

LEAST_SIMILARITY = 1e-12  # A row can be as far from every centroid as the pool is wide.


@class_by_class
def rocchio(training: TrainingSet) -> Predict:
    space = training.memory.space(Euclidean)
    centroids = training.class_means(space.points(training.rows))

    def predict(rows: Rows) -> Floats:
        similarities = (1 - space.between(space.points(rows), centroids)).clip(LEAST_SIMILARITY)
        return as_shares(similarities)

    return predict
