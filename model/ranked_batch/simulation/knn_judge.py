"""The thesis's judge: nearest neighbours, with k chosen by cross-validation on each prefix.

Nothing is refitted. Each row keeps its nearest labelled rows, and votes again only when a new
one gets in among them, which soon becomes rare.
"""

import numpy as np
from sklearn.metrics.pairwise import euclidean_distances

from ranked_batch.arrays import Floats, Matrix, Rows, blocks, stacked

LARGEST_K = 10  # The most neighbours that may vote. The thesis leaves it and the folds open.
FOLDS = 10  # Of the cross-validation that chooses k. Both are set by judgement.
ARRIVALS = 256  # The rows whose distances are held at once. Set by judgement, to bound memory.

# For each k, a vote for the k nearest rows. Each carries a bonus greater than all later ones
# together, and all make less than one vote. So of classes that tie, the nearest wins.
_VOTES = np.tri(LARGEST_K, dtype=np.float32)
_VOTES *= 1 + 0.5 ** np.arange(1, LARGEST_K + 1)


def knn_judge(X_ordered: Matrix, y_ordered: Rows, X_test: Matrix, sizes: Rows, seed: int) -> Rows:
    """The test rows' classes as predicted from each prefix, of shape (len(sizes), test rows).

    k is the smallest from 1 to 10 with the best 10-fold accuracy within the prefix. Distances are
    Euclidean, and of two rows equally far the earlier is nearer.
    """
    if np.ndim(y_ordered) > 1:
        raise ValueError("the thesis's judge takes one class a row, not a multi-label y")
    length = int(np.max(sizes))
    seen, classes = np.unique(y_ordered[:length], return_inverse=True)
    X = stacked(X_ordered[:length], X_test).astype(float)
    folds = deal_folds(length, seed)
    neighbours = _Neighbours(X.shape[0], len(seen))
    predictions = dict.fromkeys(np.asarray(sizes).tolist(), classes)
    for block in blocks(length, ARRIVALS):
        distances = euclidean_distances(X[:length][block], X, squared=True)
        distances[:, :length][folds[block, np.newaxis] == folds] = np.inf
        for size, to_rows in enumerate(distances, start=block.start + 1):
            neighbours.add(to_rows, classes[size - 1])
            if size in predictions:
                hits = (neighbours.answers[:size] == classes[:size, np.newaxis]).sum(axis=0)
                predictions[size] = seen[neighbours.answers[length:, hits.argmax()]]
    return np.array([predictions[size] for size in sizes])


def deal_folds(length: int, seed: int) -> Rows:
    """A fold for each place in an order, dealt in shuffled rounds so that any prefix is even."""
    rounds = np.tile(np.arange(FOLDS), (length // FOLDS + 1, 1))
    return np.random.default_rng(seed).permuted(rounds, axis=1).ravel()[:length]


class _Neighbours:
    """Each row's nearest labelled rows, nearest first, and the class that each k elects."""

    def __init__(self, rows: int, classes: int) -> None:
        self.answers = np.full((rows, LARGEST_K), -1)
        self._distances = np.full((rows, LARGEST_K), np.inf)
        # An empty place holds one class more, whose ballot is blank.
        self._classes = np.full((rows, LARGEST_K), classes)
        self._ballots = np.eye(classes + 1, classes, dtype=np.float32)

    def add(self, distances: Floats, label: int) -> None:
        rows = np.flatnonzero(distances < self._distances[:, -1])
        near, classes = self._distances[rows], self._classes[rows]
        near[:, -1], classes[:, -1] = distances[rows], label
        order = np.arange(len(rows))[:, np.newaxis], near.argsort(axis=1, kind="stable")
        self._distances[rows] = near[order]
        self._classes[rows] = classes = classes[order]
        self.answers[rows] = (_VOTES @ self._ballots.take(classes, axis=0)).argmax(axis=2)
