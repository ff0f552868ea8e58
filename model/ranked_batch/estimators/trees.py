"""Extra trees, which suit tables of mixed columns."""

from typing import Any

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor

from ranked_batch.answers import no_and_yes
from ranked_batch.estimators.base import Predict, TrainingSet
from ranked_batch.process_settings import QUIET_FIT

TREES = 60  # As many as in the savings benchmark's judge.
MOST_LEAVES_BY_CLASSES = 1_000_000  # Each node holds a number for each class: 1 GB in all.
LEAST_LEAF_WEIGHT = 0.5  # What a leaf's labels must weigh, in trusted labels. Set by judgement.


def trees(training: TrainingSet) -> Predict:
    """Grow a forest, and predict with it for rows of the pool."""
    forest = grow_forest(training)
    if training.is_multi_label:
        return lambda rows: no_and_yes(forest.predict(training.points(rows)).clip(0, 1))
    return lambda rows: np.asarray(forest.predict_proba(training.points(rows)))


def grow_forest(training: TrainingSet) -> Any:
    """Fit scikit-learn's extra trees to the labelled rows."""
    is_multi_label = training.is_multi_label
    classes = training.classes.shape[1] if is_multi_label else int(training.classes.max()) + 1
    leaves = max(2, MOST_LEAVES_BY_CLASSES // classes)
    weights = training.weights
    # A doubtful label would otherwise get a leaf to itself, whatever its weight.
    least_leaf = 0 if weights is None else min(0.5, LEAST_LEAF_WEIGHT / weights.sum())
    # One forest for all of a row's classes. On 0s and 1s, the squared error is the Gini impurity.
    forest = (ExtraTreesRegressor if is_multi_label else ExtraTreesClassifier)(
        TREES,
        max_features="sqrt",
        max_leaf_nodes=leaves if leaves < len(training.rows) else None,
        min_weight_fraction_leaf=least_leaf,
        random_state=training.seed,
    )
    with QUIET_FIT:
        return forest.fit(training.points(training.rows), training.classes, weights)
