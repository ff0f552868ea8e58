"""The `auto` strategy: its formula, its awkward cases, and that it saves labels."""

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist, squareform
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import RadiusNeighborsClassifier

from ranked_batch import Pool, rank
from ranked_batch.strategies import greedy


def clusters(sizes):
    group = np.repeat(np.arange(len(sizes)), sizes)
    noise = np.random.default_rng(0).normal(size=(len(group), len(sizes)))
    return 20 * np.eye(len(sizes))[group] + noise, group


@pytest.mark.parametrize("seed", range(6))
def test_every_pick_has_the_greatest_gain_by_the_plain_formula(seed, monkeypatch):
    monkeypatch.setattr(greedy, "LEADERS", 8)
    random = np.random.default_rng(seed)
    X, uncertainty = random.normal(size=(400, 5)), random.random(400)
    y = np.where(np.arange(400) < 4 * seed, 0, -1)
    chosen = list(range(100, 100 + 10 * (seed % 3)))
    X[:, 0] += 2 * X[:, 1]
    covariance = np.cov(X.T)
    typical = np.trace(covariance @ covariance) / np.trace(covariance)
    squares = pdist(X, "mahalanobis", VI=np.linalg.inv(covariance + typical * np.eye(5))) ** 2
    kernel = np.exp(-squareform(squares) / np.median(squares))
    neighbours = np.argsort(-kernel, axis=1)[:, :64]
    near = np.take_along_axis(kernel, neighbours, axis=1)
    cover = kernel[[*np.flatnonzero(y >= 0), *chosen]].max(axis=0, initial=0)
    doubt, radii = uncertainty + 0.001, 1 - near.min(axis=1)
    weights = doubt**2 / np.sqrt(radii / np.median(radii) + 0.1)

    for row, score in zip(*rank(X, y, uncertainty=uncertainty, chosen=chosen), strict=True):
        added = (near - cover[neighbours]).clip(min=0)
        gains = doubt * (weights[neighbours] * added).sum(axis=1)
        assert score == pytest.approx(gains[row], rel=1e-4, abs=1e-5)
        assert score == pytest.approx(gains.max(), rel=1e-4, abs=1e-5)
        cover = np.maximum(cover, kernel[row])


def test_beats_random_on_digits():
    X, truth = load_digits(return_X_y=True)
    X, pool_rows = X / 16, 1200
    pool = Pool(X[:pool_rows])

    def accuracy(rows):
        model = LogisticRegression(alpha=1 / 20, tol=1e-2).fit(X[rows], truth[rows])
        return model.score(X[pool_rows:], truth[pool_rows:])

    y = np.full(pool_rows, -1)
    for _ in range(5):
        picks = rank(pool, y, 10).indices
        y[picks] = truth[picks]
    by_chance = [accuracy(np.random.default_rng(s).permutation(pool_rows)[:50]) for s in range(8)]

    assert accuracy(np.flatnonzero(y >= 0)) > np.mean(by_chance) + 0.05


@pytest.mark.parametrize("uncertainty", [None, np.zeros(200)], ids=["no model", "certain model"])
def test_the_head_visits_every_cluster(uncertainty):
    X, group = clusters([40] * 5)

    head = rank(X, np.full(200, -1), 5, uncertainty=uncertainty).indices

    assert sorted(group[head]) == [0, 1, 2, 3, 4]


def test_clusters_come_before_an_outlier():
    X, group = clusters([1, 50, 50, 50])

    assert sorted(group[rank(X, np.full(151, -1), 3).indices]) == [1, 2, 3]


def test_rows_that_are_not_candidates_still_count_as_things_to_cover():
    X, _ = clusters([3, 40, 3])

    assert rank(X, np.full(46, -1), 1, candidates=[0, 10, 45]).indices.tolist() == [10]


def test_uncertain_copies_wait_behind_every_distinct_row_and_are_shuffled():
    distinct = np.random.default_rng(0).normal(size=(50, 20))
    X = np.vstack([np.repeat(distinct[:1], 200, axis=0), distinct[1:]])
    is_copy = np.arange(len(X)) < 200

    order = rank(X, np.full(len(X), -1), uncertainty=is_copy).indices

    assert is_copy[order[:50]].sum() == 1
    assert order[50:].tolist() != sorted(order[50:])


@pytest.mark.parametrize("pack", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("estimator", ["knn", "trees"])
def test_a_large_offset_does_not_change_the_head(pack, estimator):
    X, group = clusters([60, 50, 40])
    y = np.where(np.arange(150) % 10 == 0, group, -1)

    near, far = (rank(pack(X + shift), y, 15, estimator=estimator) for shift in (1e3, 1e9))

    assert far.indices.tolist() == near.indices.tolist()
    assert far.scores == pytest.approx(near.scores, rel=1e-3)


@pytest.mark.parametrize("pack", [np.asarray, sparse.csr_array])
def test_an_empty_text_does_not_cover_unit_length_texts(pack):
    # Each text has a word of its own and, more faintly, the word of one of three topics.
    topic = np.arange(90) % 3
    texts = np.hstack([0.8 * np.eye(90), 0.6 * np.eye(3)[topic]])
    X = pack(np.vstack([texts, np.zeros(93)]))
    uncertainty = np.append(np.where(topic == 0, 1, 0.9), 0)

    head = rank(X, [-1] * 90 + [0], 3, uncertainty=uncertainty).indices

    assert sorted(topic[head]) == [0, 1, 2]


def test_rows_that_a_code_for_unknown_sets_far_apart_are_no_copies():
    X = np.random.default_rng(0).normal(size=(300, 4))
    X[200:, 0] = -9999

    indices, scores = rank(X, np.full(300, -1))

    assert scores.min() > 0
    assert 12 <= (indices[:60] >= 200).sum() <= 28


@pytest.mark.filterwarnings("ignore:Outlier label")
def test_a_classifier_with_no_opinion_on_outliers_loses_no_row():
    X = np.random.default_rng(0).normal(size=(300, 4))
    y = np.where(np.arange(300) < 12, np.arange(300) % 3, -1)

    ranking = rank(X, y, estimator=RadiusNeighborsClassifier(1.5, outlier_label=-1))

    assert sorted(ranking.indices) == list(range(12, 300))
