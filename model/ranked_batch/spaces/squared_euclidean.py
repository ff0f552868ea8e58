"""Squared Euclidean distance by matrix products, kept accurate in float32."""

import numpy as np

from ranked_batch.arrays import Floats, Matrix, Rows, products, row_dots, squared_lengths
from ranked_batch.cores import by_blocks
from ranked_batch.spaces.centred import Centred

UNIT_LENGTH_TOLERANCE = 0.01  # Wide enough for vectors that were stored as float16.
ROUNDING = 16 * np.finfo(np.float32).eps  # Of a distance, relative to the rows' squared length.


class SquaredEuclidean:
    def __init__(self, X: Matrix) -> None:
        self._centred = Centred(X)
        # Left at the origin, an empty text would be nearer to every text than its neighbours.
        # So among unit vectors, zero rows lie on an axis of their own.
        given = squared_lengths(X)
        self.holds_directions = np.allclose(given[given > 0], 1, atol=UNIT_LENGTH_TOLERANCE)
        self._axis = ((given == 0) & self.holds_directions).astype(np.float32)
        if self._centred.has_offsets:
            given = by_blocks(
                lambda rows: squared_lengths(self.points(rows)), np.arange(len(given))
            )
        self._squares = given.astype(np.float32) + self._axis
        # A distance from a row that is no greater than this cannot be told from zero.
        self.resolution: Floats = ROUNDING * self._squares

    def __len__(self) -> int:
        return len(self._squares)

    def points(self, rows: Rows) -> Matrix:
        return self._centred.take(rows, np.float32)

    def distances(self, rows: Rows, others: Rows) -> Floats:
        result = products(self.points(rows), self.points(others))
        result[np.ix_(self._axis[rows] > 0, self._axis[others] > 0)] += 1
        result *= -2
        result += self._squares[rows, np.newaxis]
        result += self._squares[others]
        return result

    def paired(self, rows: Rows, others: Rows) -> Floats:
        differences = self.points(rows) - self.points(others)
        along_axis = self._axis[rows] != self._axis[others]
        return np.asarray(row_dots(differences, differences) + along_axis)
