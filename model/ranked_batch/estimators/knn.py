"""The thesis's estimator: each class's share of the ten nearest labelled rows (algorithm 2)."""

from threading import Lock

import numpy as np
from numpy.typing import NDArray

from ranked_batch.answers import no_and_yes
from ranked_batch.arrays import Floats, Rows, as_shares, blocks
from ranked_batch.estimators.base import Predict, Training
from ranked_batch.spaces.squared_euclidean import SquaredEuclidean

VOTERS = 10
STRETCH = 512
ROW_BITS = 32
NOBODY = np.iinfo(np.int64).max


def knn(training: Training) -> Predict:
    voters = _recall(training)
    if training.is_multi_label:
        return _shares_of_marks(training, voters)
    class_of = np.zeros(len(training.memory), np.intp)
    class_of[training.rows] = training.classes
    class_count = training.classes.max() + 1

    def predict(rows: Rows) -> Floats:
        nearest = voters.of(rows)
        votes = class_of[nearest] + class_count * np.arange(len(rows))[:, np.newaxis]
        weights = None if training.pool_weights is None else training.pool_weights[nearest.ravel()]
        counts = np.bincount(votes.ravel(), weights, minlength=len(rows) * class_count)
        return as_shares(counts.reshape(len(rows), class_count).astype(float))

    return predict


def _shares_of_marks(training: Training, voters: "_Voters") -> Predict:
    place_of = np.zeros(len(training.memory), np.intp)
    place_of[training.rows] = np.arange(len(training.rows))
    weights = np.ones(len(training.rows)) if training.weights is None else training.weights

    def predict(rows: Rows) -> Floats:
        nearest = place_of[voters.of(rows)]
        shares = np.einsum("rv,rvc->rc", as_shares(weights[nearest]), training.classes[nearest])
        return no_and_yes(shares.clip(max=1))

    return predict


class _Voters:
    """The nearest labelled rows of each row that was asked about. Threads may share it."""

    def __init__(self, space: SquaredEuclidean, labelled: Rows) -> None:
        self.labelled = labelled
        self._space = space
        self._lock = Lock()
        self._seen = np.zeros(len(space), np.int32)  # How many of the labelled rows each has met.
        self._keys = np.full((len(space), VOTERS), NOBODY)

    def with_more(self, labelled: Rows) -> "_Voters":
        result = _Voters(self._space, np.concatenate([self.labelled, labelled]))
        with self._lock:
            result._seen, result._keys = self._seen.copy(), self._keys.copy()
        return result

    def of(self, rows: Rows) -> Rows:
        with self._lock:
            seen, keys = self._seen[rows], self._keys[rows]
        for start in np.unique(seen):
            group, unmet = np.flatnonzero(seen == start), self.labelled[start:]
            for stretch in blocks(len(unmet), STRETCH):
                found = np.hstack([keys[group], self._to_keys(rows[group], unmet[stretch])])
                found.partition(VOTERS - 1)
                keys[group] = found[:, :VOTERS]
        with self._lock:
            self._seen[rows], self._keys[rows] = len(self.labelled), keys
        # With ten labels or fewer they all vote, so every row is equally uncertain.
        return np.asarray(np.sort(keys)[:, : len(self.labelled)] % 2**ROW_BITS)

    def _to_keys(self, rows: Rows, others: Rows) -> NDArray[np.int64]:
        """Numbers that sort by distance and then by row, whatever order the labels came in."""
        distances = self._space.distances(rows, others)
        keys = np.abs(distances, out=distances).view(np.int32).astype(np.int64)
        keys <<= ROW_BITS
        keys |= others
        return keys


def _recall(training: Training) -> _Voters:
    """Goes on from the last fit to this pool, if labels were only added since."""
    memory, rows = training.memory, training.rows
    last: list[_Voters] = memory.once(_Voters, list)
    earlier = last[0] if last else None
    new = rows if earlier is None else rows[~np.isin(rows, earlier.labelled)]
    # Compared as lists, because a committee's sample repeats rows.
    if earlier and np.array_equal(np.sort(np.append(earlier.labelled, new)), np.sort(rows)):
        voters = earlier.with_more(new)
    else:
        voters = _Voters(memory.space(SquaredEuclidean), rows)
    last[:] = [voters]
    return voters
