"""Squared Euclidean distance by matrix products, in float32 where that is accurate enough."""

import numpy as np

from ranked_batch.arrays import Floats, Matrix, Rows, products, sample_rows, squared_lengths
from ranked_batch.cores import by_blocks
from ranked_batch.spaces.centred import Centred

# These are set by judgement, from the digits that float32 holds.
UNIT_LENGTH_TOLERANCE = 0.01  # Wide enough for vectors that were stored as float16.
ROUNDING = 16  # Of a distance, in units of the last digit of the rows' squared length.
SPACING_SAMPLE = 200  # The rows from which the step to a near row is estimated.
MOST_SPREAD_IN_FLOAT32 = 1_000  # The greatest squared length, over that of a step to a near row.


class SquaredEuclidean:
    """The squared straight-line distance between rows, unscaled."""

    def __init__(self, X: Matrix) -> None:
        self._centred = Centred(X)
        squares = squared_lengths(X)
        self.holds_directions = np.allclose(squares[squares > 0], 1, atol=UNIT_LENGTH_TOLERANCE)
        # Left at the origin, an empty text would be nearer to every text than its neighbours.
        # So among unit vectors, zero rows lie on an axis of their own.
        self._axis = ((squares == 0) & self.holds_directions).astype(np.float32)
        self._dtype: type = np.float32
        if self._centred.has_offsets:
            squares = self._squared_lengths()
        # Centring cannot help a group of rows far from the rest, as -9999 for "unknown" makes.
        if not self.holds_directions and squares.max() > MOST_SPREAD_IN_FLOAT32 * self._spacing():
            self._dtype = np.float64
            squares = self._squared_lengths()
        self._squares: Floats = squares.astype(self._dtype) + self._axis
        # A distance from a row that is no greater than this cannot be told from zero.
        self.resolution: Floats = ROUNDING * np.finfo(self._squares.dtype).eps * self._squares

    def __len__(self) -> int:
        return len(self._axis)

    def points(self, rows: Rows) -> Matrix:
        """The rows' coordinates, without large offsets."""
        return self._centred.take(rows, self._dtype)

    def distances(self, rows: Rows, others: Rows) -> Floats:
        """The squared distance from each of `rows` to each of `others`."""
        result = products(self.points(rows), self.points(others))
        result[np.ix_(self._axis[rows] > 0, self._axis[others] > 0)] += 1
        result *= -2
        result += self._squares[rows, np.newaxis]
        result += self._squares[others]
        return result.astype(np.float32, copy=False)

    def paired(self, rows: Rows, others: Rows) -> Floats:
        """The squared distance from each of `rows` to the one of `others` in the same place."""
        squares = squared_lengths(self.points(rows) - self.points(others))
        return np.asarray(squares + (self._axis[rows] != self._axis[others]), np.float32)

    def _squared_lengths(self) -> Floats:
        return by_blocks(lambda rows: squared_lengths(self.points(rows)), np.arange(len(self)))

    def _spacing(self) -> float:
        """The median squared distance to the nearest other row of a sample."""
        points = self._centred.take(sample_rows(len(self), SPACING_SAMPLE, seed=0), np.float64)
        distances = squared_distances(points, points)
        np.fill_diagonal(distances, np.inf)
        return float(np.median(distances.min(axis=1)))


def squared_distances(left: Matrix, right: Matrix) -> Floats:
    """The squared distance from each left row to each right row. A copy's may round below 0."""
    squares = products(left, right)
    squares *= -2
    squares += squared_lengths(left)[:, np.newaxis]
    squares += squared_lengths(right)
    return squares
