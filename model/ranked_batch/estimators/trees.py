"""Extra trees, which suit tables of mixed columns."""

from sklearn.ensemble import ExtraTreesClassifier

from ranked_batch.estimators.base import Predict, Training

MOST_LEAVES_BY_CLASSES = 1_000_000  # Each node holds a number for each class: 1 GB in all.
LEAST_LEAF_WEIGHT = 0.5


def trees(training: Training) -> Predict:
    leaves = max(2, MOST_LEAVES_BY_CLASSES // (int(training.classes.max()) + 1))
    weights = training.weights
    classifier = ExtraTreesClassifier(
        60,
        max_leaf_nodes=leaves if leaves < len(training.rows) else None,
        # A doubtful label would otherwise get a leaf to itself, whatever its weight.
        min_weight_fraction_leaf=0
        if weights is None
        else min(0.5, LEAST_LEAF_WEIGHT / weights.sum()),
        random_state=training.seed,
    )
    return training.fit(classifier, training.points)
