"""One minus the absolute cosine (Cardoso 2012, equation 3.8)."""

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import safe_sparse_dot

from ranked_batch.arrays import Floats, Matrix, Rows, row_dots, with_axis_for_zero_rows


class AbsoluteCosine:
    def __init__(self, X: Matrix) -> None:
        X = with_axis_for_zero_rows(X)
        directions = X / np.sqrt(row_dots(X, X))[:, np.newaxis]
        directions = directions.astype(np.float32, copy=False)
        self._directions = sparse.csr_array(directions) if sparse.issparse(X) else directions

    def distances(self, rows: Rows, others: Rows) -> Floats:
        left, right = self._directions[rows], self._directions[others]
        return _to_distance(safe_sparse_dot(left, right.T, dense_output=True))

    def paired(self, rows: Rows, others: Rows) -> Floats:
        return _to_distance(row_dots(self._directions[rows], self._directions[others]))


def _to_distance(cosines: Floats) -> Floats:
    np.abs(cosines, out=cosines)
    np.subtract(1, cosines, out=cosines)
    return cosines
