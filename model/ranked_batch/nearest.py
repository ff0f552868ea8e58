"""Each row's distance to the nearest of a growing set, never computed twice or all at once."""

from dataclasses import dataclass

import numpy as np

from ranked_batch.arrays import Floats, Rows, blocks
from ranked_batch.spaces.base import Space

TILE = 1024
STRETCH = 512


def find_nearest(space: Space, rows: Rows, others: Rows) -> tuple[Floats, Rows]:
    """For each row, the distance to the nearest of `others`, and which row that is."""
    least = np.full(len(rows), np.inf, np.float32)
    nearest = np.full(len(rows), -1, np.intp)
    for block in blocks(len(rows), TILE):
        for part in blocks(len(others), TILE):
            distances = space.distances(rows[block], others[part])
            columns = distances.argmin(axis=1)
            found = distances[np.arange(len(columns)), columns]
            nearest[block] = np.where(found < least[block], others[part][columns], nearest[block])
            least[block] = np.minimum(found, least[block])
    return least, nearest


@dataclass(frozen=True)
class NearestLabelled:
    """Every row's nearest labelled row. Never changed once made, so threads can share it."""

    labelled: Rows
    nearest: Rows
    distances: Floats

    @classmethod
    def without_labels(cls, length: int) -> "NearestLabelled":
        return cls(
            np.empty(0, np.intp), np.full(length, -1, np.intp), np.full(length, np.inf, np.float32)
        )

    def updated(self, space: Space, labelled: Rows) -> "NearestLabelled":
        is_valid = np.isin(self.nearest, labelled)
        result = NearestLabelled(
            labelled, self.nearest.copy(), np.where(is_valid, self.distances, np.inf)
        )
        result.nearest[~is_valid] = -1
        result._improve(space, np.flatnonzero(is_valid), np.setdiff1d(labelled, self.labelled))
        result._improve(space, np.flatnonzero(~is_valid), labelled)
        return result

    def _improve(self, space: Space, rows: Rows, others: Rows) -> None:
        distances, nearest = find_nearest(space, rows, others)
        is_closer = distances < self.distances[rows]
        rows, nearest = rows[is_closer], nearest[is_closer]
        self.nearest[rows] = nearest
        # Measured again pair by pair, so that rounding, and with it the order of near ties,
        # does not depend on the batches in which the labels arrived.
        for block in blocks(len(rows), TILE):
            self.distances[rows[block]] = space.paired(rows[block], nearest[block])


class NearestTaken:
    """Every row's distance to the nearest row that is labelled or ranked, during one ranking.

    `distances` holds upper bounds; `catch_up` makes them exact for the rows that matter now.
    """

    def __init__(self, space: Space, to_labelled: Floats) -> None:
        self.distances = to_labelled.copy()
        self._space = space
        self._ranked = np.empty(len(to_labelled), np.intp)
        self._count = 0
        self._seen = np.zeros(len(to_labelled), np.intp)

    def add(self, row: int) -> None:
        self._ranked[self._count] = row
        self._count += 1

    def lower(self, rows: Rows, distances: Floats) -> None:
        """Note that something taken is at these distances from these rows."""
        self.distances[rows] = np.minimum(self.distances[rows], distances)

    def catch_up(self, rows: Rows) -> None:
        seen = self._seen[rows]
        # Each stretch of picks meets, in one matrix product, all the rows that have not seen it.
        for start in range(seen.min(initial=self._count), self._count, STRETCH):
            stop = min(start + STRETCH, self._count)
            behind = rows[seen < stop]
            self.lower(behind, find_nearest(self._space, behind, self._ranked[start:stop])[0])
        self._seen[rows] = self._count
