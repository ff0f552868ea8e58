"""`auto` on pools made to count as large, so that it ranks from growing working sets."""

import tracemalloc

import numpy as np
import pytest
from sklearn.datasets import make_blobs

from ranked_batch import Pool, cores, rank
from ranked_batch.spaces.squared_euclidean import SquaredEuclidean
from ranked_batch.strategies import coverage

X, TRUTH = make_blobs(1500, n_features=6, centers=5, cluster_std=4, random_state=0)
Y = np.where(np.arange(1500) < 10, TRUTH, -1)


@pytest.fixture(autouse=True)
def small_working_sets(monkeypatch):
    monkeypatch.setattr(coverage, "FIRST_WORKING_SET", 120)


def test_the_sets_join_into_one_falling_order_of_every_row():
    indices, scores = rank(X, Y)

    assert sorted(indices) == list(range(10, 1500))
    assert (np.diff(scores) <= 0).all()


@pytest.mark.parametrize("chosen", [3, 5, 20, 40])
def test_chosen_rows_count_as_ranked_across_the_sets(chosen):
    full = rank(X, Y, 80).indices

    assert rank(X, Y, 80 - chosen, chosen=full[:chosen]).indices.tolist() == full[chosen:].tolist()


@pytest.mark.parametrize("as_label", [True, False], ids=["labelled", "chosen"])
def test_a_taken_row_outside_the_set_covers_its_copies_inside(as_label):
    points = np.repeat(np.eye(2), [1200, 300], axis=0)
    outsider = next(row for row in Pool(points).memory.shuffled(0)[::-1] if row < 1200)
    y = np.where((np.arange(1500) == outsider) & as_label, 0, -1)

    assert rank(points, y, 1, chosen=[outsider]).indices[0] >= 1200


def test_a_lone_new_row_outside_the_set_comes_before_any_copy():
    points = np.zeros((1500, 2))
    lone = Pool(points).memory.shuffled(0)[-1]
    points[lone] = 5

    assert lone in rank(points, np.full(1500, -1), 2).indices


def test_a_few_candidates_are_all_compared():
    shuffled = Pool(X).memory.shuffled(0)
    inside, outside = shuffled[0], shuffled[-1]
    uncertainty = np.where(np.arange(1500) == inside, 0, 1)

    ranking = rank(X, np.full(1500, -1), uncertainty=uncertainty, candidates=[inside, outside])

    assert ranking.indices.tolist() == [outside, inside]


def test_a_short_ranking_measures_no_more_in_a_pool_ten_times_the_size(monkeypatch):
    pairs, measure = [], SquaredEuclidean.distances

    def counted(space, rows, others):
        pairs.append(len(rows) * len(others))
        return measure(space, rows, others)

    monkeypatch.setattr(SquaredEuclidean, "distances", counted)
    totals = []
    for rows in (1_500, 15_000):
        rank(make_blobs(rows, random_state=0)[0], np.full(rows, -1), 10)
        totals.append(sum(pairs))
        pairs.clear()

    assert totals[1] < 1.5 * totals[0]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("strategy", ["auto", "ranked-batch"])
def test_the_features_are_never_copied(strategy, dtype, monkeypatch):
    monkeypatch.setattr(cores, "ROW_BLOCK", 256)
    wide = np.random.default_rng(0).standard_normal((30_000, 384), dtype)
    wide[:, 0] += 1000
    wide[7] = 0
    y = np.where(np.arange(30_000) < 20, np.arange(30_000) % 2, -1)

    tracemalloc.start()
    rank(wide, y, 20, strategy=strategy)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert peak < wide.nbytes / 2
