"""The neighbour graph, on pools made to count as large."""

import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_digits
from sklearn.metrics import euclidean_distances

from ranked_batch import STRATEGIES, rank
from ranked_batch.spaces.squared_euclidean import SquaredEuclidean
from ranked_batch.strategies.coverage import neighbours

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def _small_cells(monkeypatch):
    monkeypatch.setattr(neighbours, "EXACT_UP_TO", 100)
    monkeypatch.setattr(neighbours, "CELL_SIZE", 20)
    monkeypatch.setattr(neighbours, "MOST_SEARCHED", 500)


@pytest.mark.usefixtures("_small_cells")
@pytest.mark.parametrize("pack", [np.asarray, sparse.csr_array])
def test_the_approximate_graph_finds_nearly_all_true_neighbours(pack):
    X = load_digits().data
    exact = euclidean_distances(X, squared=True)

    found, distances = neighbours.nearest_neighbours(
        SquaredEuclidean(pack(X)), np.arange(len(X)), 32, seed=0
    )

    assert distances == pytest.approx(np.take_along_axis(exact, found, axis=1))
    assert (distances <= np.sort(exact, axis=1)[:, [31]]).mean() > 0.97
    assert all(row in near and len(set(near)) == 32 for row, near in enumerate(found))


@pytest.mark.usefixtures("_small_cells")
@pytest.mark.parametrize("pack", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("distinct", [1, 3])
def test_a_large_pool_of_copies_is_still_ranked(pack, distinct):
    X = (np.eye(3) * (distinct > 1))[np.arange(1200) % distinct]

    order = rank(pack(X), np.full(1200, -1)).indices

    assert sorted(order) == list(range(1200))
    assert len(set(order[:distinct] % distinct)) == distinct


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.slow
def test_no_matrix_of_pool_by_labelled_or_chosen_rows_is_held(strategy):
    rows = 24_000
    X = np.random.default_rng(0).normal(size=(rows, 4))
    y = np.where(np.arange(rows) < 5_000, 0, -1)
    one_such_matrix = rows * 5_000 * 4

    tracemalloc.start()
    rank(X, y, 10, strategy=strategy, chosen=np.arange(5_000, 10_000))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert peak < one_such_matrix / 4


@pytest.mark.usefixtures("_small_cells")
def test_sparse_rows_that_share_only_a_rare_column_find_each_other(monkeypatch):
    monkeypatch.setattr(neighbours, "CELLS_PER_ROW", 1)
    pair = np.arange(2000) // 2
    common = sparse.random_array((2000, 300), density=0.02, rng=0)
    X = sparse.hstack([0.1 * common, sparse.eye_array(1000, format="csr")[pair]], format="csr")
    monkeypatch.setattr(neighbours, "SKETCH_SAMPLE", 50)  # Too few to hold most pairs' columns.

    found, _ = neighbours.nearest_neighbours(SquaredEuclidean(X), np.arange(2000), 2, seed=0)

    assert (pair[found] == pair[:, None]).all()
