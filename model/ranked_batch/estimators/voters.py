"""Each row's ten nearest labelled rows, kept from one fit to the next.

`nearest.Nearest` cannot serve here: it keeps one distance, and no rows or order of ties.
"""

from threading import Lock

import numpy as np
from numpy.typing import NDArray

from ranked_batch.arrays import Rows, blocks
from ranked_batch.estimators.base import TrainingSet
from ranked_batch.spaces.squared_euclidean import SquaredEuclidean

VOTERS = 10  # The neighbours that vote, as in the thesis.
STRETCH = 512  # The labelled rows that are measured at once. Set by judgement, to bound memory.
ROW_BITS = 32  # A key holds a distance in its high bits, and a row number in these.
NOBODY = np.iinfo(np.int64).max


class Voters:
    """The nearest labelled rows of each row that was asked about. Threads may share it."""

    def __init__(self, space: SquaredEuclidean, labelled: Rows) -> None:
        self.labelled = labelled
        self._space = space
        self._lock = Lock()
        self._seen = np.zeros(len(space), np.int32)  # How many of the labelled rows each has met.
        self._keys = np.full((len(space), VOTERS), NOBODY)

    def with_more(self, labelled: Rows) -> Voters:
        """A copy that also knows these labelled rows, and keeps what was measured."""
        result = Voters(self._space, np.concatenate([self.labelled, labelled]))
        with self._lock:
            result._seen, result._keys = self._seen.copy(), self._keys.copy()
        return result

    def of(self, rows: Rows) -> Rows:
        """For each of these rows, its nearest labelled rows, the nearest first."""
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


def recall_voters(training: TrainingSet) -> Voters:
    """The voters of a training set, built on the last fit's if labels were only added since."""
    memory, rows = training.memory, training.rows
    last: list[Voters] = memory.once(Voters, list)
    earlier = last[0] if last else None
    new = rows if earlier is None else rows[~np.isin(rows, earlier.labelled)]
    # Compared as lists, because a committee's sample repeats rows.
    if earlier and np.array_equal(np.sort(np.append(earlier.labelled, new)), np.sort(rows)):
        voters = earlier.with_more(new)
    else:
        voters = Voters(memory.space(SquaredEuclidean), rows)
    last[:] = [voters]
    return voters
