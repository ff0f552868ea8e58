"""Removes large offsets, which change no distance but would use up float32's digits."""

import numpy as np
from scipy import sparse

from ranked_batch.arrays import Matrix, Rows, dense, sample_rows

OFFSET_SAMPLE = 500  # The rows that offsets are estimated from. Set by judgement, as is the next.
LARGE_OFFSET = 8  # A column is centred if its median is this many median deviations from zero.


class Centred:
    """Rows of X, with the columns that sit far from zero centred. X itself is never copied."""

    def __init__(self, X: Matrix) -> None:
        self._X = X
        sample = X[sample_rows(X.shape[0], OFFSET_SAMPLE, seed=0)]
        # Only a column that is mostly filled has a median other than zero, so sparse stays sparse.
        columns = np.flatnonzero(2 * (sample != 0).sum(axis=0) >= sample.shape[0])
        values = dense(sample[:, columns])
        medians = np.median(values, axis=0)
        is_far = np.abs(medians) > LARGE_OFFSET * np.median(np.abs(values - medians), axis=0)
        self.has_offsets = bool(is_far.any())
        offsets = np.zeros((1, X.shape[1]), X.dtype)
        offsets[0, columns[is_far]] = medians[is_far]
        self.offsets = sparse.csr_array(offsets) if sparse.issparse(X) else offsets

    def take(self, rows: Rows, dtype: type) -> Matrix:
        """A copy of these rows, less the offsets."""
        points = self._X[rows]
        if self.has_offsets:
            is_sparse = sparse.issparse(points)
            points -= self.offsets[np.zeros(len(rows), np.intp)] if is_sparse else self.offsets
        return points.astype(dtype, copy=False)
