"""Grown trees as plain arrays, since scikit-learn's own can only be saved by pickling."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from ranked_batch.answers import no_and_yes
from ranked_batch.arrays import Floats, Matrix, Rows

LEAF = -1


@dataclass(frozen=True)
class Forest:
    """A fitted forest as arrays of nodes, one tree after another."""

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


def as_arrays(grown: Any) -> Forest:
    """Copy a fitted scikit-learn forest into plain arrays."""
    trees = [each.tree_ for each in grown.estimators_]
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
        is_multi_label=grown.n_outputs_ > 1,
    )
