"""What a strategy needs from a measure of distance between rows."""

from typing import Protocol

from ranked_batch.arrays import Floats, Rows


class Space(Protocol):
    """Float32 distances between rows of one matrix. For a similarity they are one minus it."""

    def distances(self, rows: Rows, others: Rows) -> Floats:
        """From each of `rows` to each of `others`, as a new matrix."""

    def paired(self, rows: Rows, others: Rows) -> Floats:
        """From each of `rows` to the one of `others` in the same place.

        Unlike a matrix product, this rounds a pair the same whatever it is computed with.
        """
