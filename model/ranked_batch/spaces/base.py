"""What a strategy needs from a measure of distance between rows."""

from typing import Protocol

from ranked_batch.arrays import Floats, Rows
from ranked_batch.cores import by_blocks


class Space(Protocol):
    """A measure of distance between the rows of one matrix, in float32: one minus a similarity."""

    def distances(self, rows: Rows, others: Rows) -> Floats:
        """The distance from each of `rows` to each of `others`, as a new matrix."""

    def paired(self, rows: Rows, others: Rows) -> Floats:
        """The distance from each of `rows` to the one of `others` in the same place.

        Unlike a matrix product, this rounds a pair the same whatever it is computed with.
        """


def total_distances(space: Space, rows: Rows, others: Rows) -> Floats:
    """For each row, the sum of its distances to `others`."""
    return by_blocks(lambda block: space.distances(block, others).sum(axis=1), rows, len(others))
