"""Each row's distance to the nearest of a growing list of rows, measured only as far as needed."""

import numpy as np

from ranked_batch.arrays import Floats, Rows
from ranked_batch.cores import on_all_cores, row_blocks
from ranked_batch.spaces.base import Space

# How many others a row is compared with before it may drop out. A row that something is close to
# mostly shows it early, so the first stretches are short. Both are set by judgement.
SHORTEST_STRETCH = 64
LONGEST_STRETCH = 512


class Nearest:
    """Upper bounds on each row's distance to the nearest of `others`, made exact on demand."""

    def __init__(self, space: Space, distances: Floats) -> None:
        self.distances = distances
        self._space = space
        self._others = np.empty(len(distances), np.intp)
        self._count = 0
        self._seen = np.zeros(len(distances), np.int32)  # How many of the others a row has met.
        self._closest = np.full(len(distances), -1, np.int32)  # Until the distance is final.

    @property
    def others(self) -> Rows:
        """The rows that distances are measured to, in the order that they were added."""
        return self._others[: self._count]

    def copy(self) -> Nearest:
        """A copy that can be extended without changing this one."""
        result = Nearest(self._space, self.distances.copy())
        result._seen, result._closest = self._seen.copy(), self._closest.copy()
        result.extend(self.others)
        return result

    def extend(self, rows: Rows | list[int]) -> None:
        """Add rows to `others`, without measuring anything yet."""
        self._others[self._count : self._count + len(rows)] = rows
        self._count += len(rows)

    def lower(self, rows: Rows, distances: Floats) -> None:
        """Note that one of the others is at these distances from these rows."""
        self.distances[rows] = np.minimum(self.distances[rows], distances)

    def catch_up(self, rows: Rows, least: Floats | float = -np.inf) -> None:
        """Make these rows' distances exact, but stop for a row once it is below its `least`."""
        is_behind = self._seen[rows] < self._count
        rows, least = rows[is_behind], np.broadcast_to(least, len(is_behind))[is_behind]
        tiles = row_blocks(len(rows), self._count - int(self._seen[rows].min(initial=self._count)))
        on_all_cores(lambda tile: self._catch_up(rows[tile], least[tile]), tiles)

    def _catch_up(self, rows: Rows, least: Floats) -> None:
        while True:
            matters = self.distances[rows] >= least
            rows, least = rows[matters], least[matters]
            seen = self._seen[rows]
            start = int(seen.min(initial=self._count))
            if start == self._count:
                break
            length = min(max(start, SHORTEST_STRETCH), LONGEST_STRETCH)
            stop = min(start + length, self._count)
            self._meet(rows[seen < stop], start, stop)
        # Measured again pair by pair, so that rounding, and with it the order of near ties,
        # does not depend on the batches in which the labels arrived.
        rows = rows[self._closest[rows] >= 0]
        if len(rows):
            self.distances[rows] = self._space.paired(rows, self._closest[rows].astype(np.intp))
            self._closest[rows] = -1

    def _meet(self, rows: Rows, start: int, stop: int) -> None:
        distances = self._space.distances(rows, self._others[start:stop])
        columns = distances.argmin(axis=1)
        found = distances[np.arange(len(rows)), columns]
        is_closer = found < self.distances[rows]
        self.distances[rows[is_closer]] = found[is_closer]
        self._closest[rows[is_closer]] = self._others[start + columns[is_closer]]
        self._seen[rows] = stop
