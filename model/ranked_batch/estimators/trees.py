"""Extra trees, which suit tables of mixed columns."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.tree import ExtraTreeClassifier, ExtraTreeRegressor
from sklearn.utils import check_array

from ranked_batch.answers import no_and_yes
from ranked_batch.arrays import Floats, Matrix, Rows
from ranked_batch.estimators.base import Predict, TrainingSet
from ranked_batch.process_settings import QUIET_FIT

TREES = 60  # As many as in the savings benchmark's judge.
MOST_LEAVES_BY_CLASSES = 1_000_000  # Each node holds a number for each class: 1 GB in all.
LEAST_LEAF_WEIGHT = 0.5  # What a leaf's labels must weigh, in trusted labels. Set by judgement.
LEAF = -1


def trees(training: TrainingSet) -> Predict:
    """Grow a forest, and predict with it for rows of the pool."""
    forest, is_multi_label = grow_forest(training), training.is_multi_label
    opinions = [tree.predict if is_multi_label else tree.predict_proba for tree in forest]

    def predict(rows: Rows) -> Floats:
        points = check_array(training.points(rows), accept_sparse="csr", dtype=np.float32)
        means = np.asarray(sum(opinion(points, check_input=False) for opinion in opinions)) / TREES
        return no_and_yes(means.clip(0, 1)) if is_multi_label else means

    return predict


def grow_forest(training: TrainingSet) -> list[Any]:
    """Fit the very trees that scikit-learn's `ExtraTreesClassifier` would, one by one.

    That class clears Python's warning filters around each tree. Among threads they can stay
    cleared, and then every further tree prints a warning.
    """
    is_multi_label = training.is_multi_label
    classes = training.classes.shape[1] if is_multi_label else int(training.classes.max()) + 1
    leaves = max(2, MOST_LEAVES_BY_CLASSES // classes)
    weights = training.weights
    # A doubtful label would otherwise get a leaf to itself, whatever its weight.
    least_leaf = 0 if weights is None else min(0.5, LEAST_LEAF_WEIGHT / weights.sum())
    # One forest for all of a row's classes. On 0s and 1s, the squared error is the Gini impurity.
    new_tree = partial(
        ExtraTreeRegressor if is_multi_label else ExtraTreeClassifier,
        max_features="sqrt",
        max_leaf_nodes=leaves if leaves < len(training.rows) else None,
        min_weight_fraction_leaf=least_leaf,
    )
    seeds = np.random.RandomState(training.seed).randint(np.iinfo(np.int32).max, size=TREES)
    points = training.points(training.rows).astype(np.float32)
    with QUIET_FIT:
        return [new_tree(random_state=s).fit(points, training.classes, weights) for s in seeds]


@dataclass(frozen=True)
class Forest:
    """A fitted forest as arrays of nodes, one tree after another.

    scikit-learn's own trees can only be saved by pickling.
    """

    roots: Rows
    children: Rows  # For a value up to the threshold, and for one above it.
    columns: Rows
    thresholds: Floats
    shares: Matrix  # Of each class in each leaf. Sparse, as most leaves hold one.
    is_multi_label: bool

    def __post_init__(self) -> None:
        is_later = self.children > np.arange(len(self.children))[:, np.newaxis]
        if not (is_later.all(axis=1) | (self.children == LEAF).all(axis=1)).all():
            raise ValueError("a node's children must follow it, or a walk would never end")

    def probabilities(self, points: Floats) -> Floats:
        """Walk each point down every tree, and average the class shares of the leaves reached."""
        values, trees = points.astype(np.float32), len(self.roots)
        nodes = np.tile(self.roots, len(values))
        walking = np.arange(len(nodes))
        while len(walking := walking[self.children[nodes[walking], 0] != LEAF]):
            at = nodes[walking]
            is_above = values[walking // trees, self.columns[at]] > self.thresholds[at]
            nodes[walking] = self.children[at, is_above.astype(np.intp)]
        entries = np.ones(len(nodes)), nodes, trees * np.arange(len(values) + 1)
        reached = sparse.csr_array(entries, shape=(len(values), len(self.children)))
        means: Floats = (reached @ self.shares).toarray() / trees
        return no_and_yes(means.clip(0, 1)) if self.is_multi_label else means


def as_arrays(grown: list[Any]) -> Forest:
    """Copy a fitted scikit-learn forest into plain arrays."""
    trees = [each.tree_ for each in grown]
    sizes = [tree.node_count for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]])
    children = np.vstack([np.c_[tree.children_left, tree.children_right] for tree in trees])
    shares = [
        sparse.csr_array(tree.value.reshape(size, -1) * (tree.children_left == LEAF)[:, np.newaxis])
        for tree, size in zip(trees, sizes, strict=True)
    ]
    return Forest(
        roots,
        np.where(children == LEAF, LEAF, children + np.repeat(roots, sizes)[:, np.newaxis]),
        np.concatenate([tree.feature for tree in trees]),
        np.concatenate([tree.threshold for tree in trees]),
        sparse.vstack(shares, format="csr"),
        is_multi_label=grown[0].n_outputs_ > 1,
    )
