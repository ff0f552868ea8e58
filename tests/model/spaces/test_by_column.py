"""Chebyshev and Manhattan distances, dense and sparse."""

import tracemalloc

import numpy as np
import pytest
from scipy import sparse

from ranked_batch import SIMILARITIES, Pool
from ranked_batch.spaces import by_column

BOTH = pytest.mark.parametrize("similarity", ["chebyshev", "manhattan"])


@BOTH
@pytest.mark.parametrize("pack", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_distances_follow_the_equations(similarity, pack, dtype, monkeypatch):
    monkeypatch.setattr(by_column, "MOST_DIFFERENCES", 500)
    random = np.random.default_rng(0)
    X = (random.normal(size=(40, 9)) * (random.random((40, 9)) < 0.4)).astype(dtype)
    X[:3], X[4] = 0, X[5]
    X[:, 2] += 1000 * (dtype is np.float64)
    rows, others = np.arange(40), np.arange(0, 40, 2)
    differences, ranges = np.abs(X[:, np.newaxis] - X[others]), np.ptp(X, axis=0)
    expected = {
        "chebyshev": (differences / ranges).max(axis=2),
        "manhattan": differences.sum(axis=2) / ranges.sum(),
    }

    found = Pool(pack(X)).memory.space(SIMILARITIES[similarity]).distances(rows, others)

    assert found.dtype == np.float32
    assert found == pytest.approx(expected[similarity], abs=1e-6)


@BOTH
def test_long_sparse_rows_are_neither_made_dense_nor_paired_all_at_once(similarity):
    X = sparse.random_array((300, 50_000), density=0.004, rng=0)
    space, rows = Pool(X).memory.space(SIMILARITIES[similarity]), np.arange(300)
    dense_rows = 300 * 50_000 * 4

    tracemalloc.start()
    space.distances(rows, rows)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert peak < dense_rows / 4
