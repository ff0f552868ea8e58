"""Removes large offsets, which change no distance but would use up float32's digits."""

import numpy as np
from scipy import sparse

from ranked_batch.arrays import Matrix, dense, sample_rows

OFFSET_SAMPLE = 500
LARGE_OFFSET = 8  # In median absolute deviations of the column.


def without_offsets(X: Matrix) -> Matrix:
    """Centre the columns that sit far from zero. If there are none, return X itself."""
    sample = X[sample_rows(X.shape[0], OFFSET_SAMPLE, seed=0)]
    # Only a column that is mostly filled has a median other than zero, so sparse stays sparse.
    columns = np.flatnonzero(2 * (sample != 0).sum(axis=0) >= sample.shape[0])
    values = dense(sample[:, columns])
    medians = np.median(values, axis=0)
    is_far = np.abs(medians) > LARGE_OFFSET * np.median(np.abs(values - medians), axis=0)
    if not is_far.any():
        return X
    offsets = np.zeros((1, X.shape[1]), X.dtype)
    offsets[0, columns[is_far]] = medians[is_far]
    if sparse.issparse(X):
        return X - sparse.csr_array(offsets)[np.zeros(X.shape[0], np.intp)]
    return X - offsets
