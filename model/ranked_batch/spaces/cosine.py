"""One minus the absolute cosine (Cardoso 2012, equation 3.8)."""

import numpy as np

from ranked_batch.arrays import Floats, Matrix, Rows, products, row_dots, squared_lengths

# A table's rows can be so nearly parallel that float32 would decide their order.
PRECISE_UP_TO_COLUMNS = 128  # Up to here float64 is used. Set by judgement, below text's width.


class AbsoluteCosine:
    """One minus the absolute cosine. Zero rows are copies of each other, and unlike all others."""

    def __init__(self, X: Matrix) -> None:
        self._X = X
        self._dtype = np.float64 if X.shape[1] <= PRECISE_UP_TO_COLUMNS else np.float32
        lengths = np.sqrt(squared_lengths(X, np.promote_types(X.dtype, self._dtype)))
        self._is_zero = lengths.astype(self._dtype) ** 2 == 0
        self._scales: Floats = (1 / np.where(self._is_zero, np.inf, lengths)).astype(self._dtype)

    def distances(self, rows: Rows, others: Rows) -> Floats:
        """The distance from each of `rows` to each of `others`."""
        cosines = products(self._points(rows), self._points(others))
        cosines *= self._scales[rows, np.newaxis]
        cosines *= self._scales[others]
        cosines[np.ix_(self._is_zero[rows], self._is_zero[others])] = 1
        return _to_distance(cosines)

    def paired(self, rows: Rows, others: Rows) -> Floats:
        """The distance from each of `rows` to the one of `others` in the same place."""
        cosines = row_dots(self._points(rows), self._points(others))
        cosines *= self._scales[rows]
        cosines *= self._scales[others]
        return _to_distance(cosines + (self._is_zero[rows] & self._is_zero[others]))

    def _points(self, rows: Rows) -> Matrix:
        return self._X[rows].astype(self._dtype, copy=False)


def _to_distance(cosines: Floats) -> Floats:
    np.abs(cosines, out=cosines)
    np.subtract(1, cosines, out=cosines)
    return cosines.astype(np.float32, copy=False)
