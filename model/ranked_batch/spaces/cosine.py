"""One minus the absolute cosine (Cardoso 2012, equation 3.8)."""

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import safe_sparse_dot

from ranked_batch.arrays import Floats, Matrix, Rows, row_dots, with_axis_for_zero_rows

# A table's rows can be so nearly parallel that float32 would decide their order.
PRECISE_UP_TO_COLUMNS = 128


class AbsoluteCosine:
    def __init__(self, X: Matrix) -> None:
        dtype = np.float64 if X.shape[1] <= PRECISE_UP_TO_COLUMNS else np.float32
        X = with_axis_for_zero_rows(X).astype(dtype, copy=False)
        directions = X / np.sqrt(row_dots(X, X))[:, np.newaxis]
        self._directions = sparse.csr_array(directions) if sparse.issparse(X) else directions

    def distances(self, rows: Rows, others: Rows) -> Floats:
        left, right = self._directions[rows], self._directions[others]
        return _to_distance(safe_sparse_dot(left, right.T, dense_output=True))

    def paired(self, rows: Rows, others: Rows) -> Floats:
        return _to_distance(row_dots(self._directions[rows], self._directions[others]))


def _to_distance(cosines: Floats) -> Floats:
    np.abs(cosines, out=cosines)
    np.subtract(1, cosines, out=cosines)
    return cosines.astype(np.float32, copy=False)
