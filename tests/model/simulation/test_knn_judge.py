from collections import Counter

import numpy as np
import pytest
from scipy import sparse

from ranked_batch.simulation import knn_judge as module
from ranked_batch.simulation.knn_judge import LARGEST_K, deal_folds, knn_judge


def answers(X, y, known, point):
    """The class elected by each k. A Counter gives a tie to the class that it met first."""
    nearest = sorted(known, key=lambda row: ((X[row] - point) ** 2).sum())
    ballots = [y[nearest[:k]].tolist() for k in range(1, LARGEST_K + 1)]
    return [Counter(votes).most_common(1)[0][0] if votes else -1 for votes in ballots]


def plain_judge(X, y, X_test, size, folds):
    hits = sum(
        answers(X, y, [i for i in range(size) if folds[i] != folds[row]], X[row]) == y[[row]]
        for row in range(size)
    )
    best = int(np.argmax(hits))
    return best + 1, [answers(X, y, range(size), point)[best] for point in X_test]


@pytest.mark.parametrize(("seed", "convert"), [(0, np.asarray), (1, sparse.csr_array)])
def test_it_agrees_with_refitting_every_prefix(seed, convert, monkeypatch):
    monkeypatch.setattr(module, "ARRIVALS", 16)
    random = np.random.default_rng(seed)
    y = random.choice([2, 5, 7], 60)
    # Whole numbers, so that distances tie exactly and often.
    X = random.integers(6, size=(60, 2)) + y[:, np.newaxis] // 2
    sizes, folds = np.arange(1, 46), deal_folds(45, seed)

    ks, expected = zip(*(plain_judge(X, y, X[45:], size, folds) for size in sizes), strict=True)

    predictions = knn_judge(convert(X[:45]), y[:45], convert(X[45:]), sizes, seed)
    assert predictions.tolist() == list(expected)
    assert len(set(ks)) > 2


def test_a_prefix_is_judged_the_same_whatever_follows_it():
    random = np.random.default_rng(0)
    X, y = random.random((80, 3)), random.integers(3, size=80)
    every = knn_judge(X[:60], y[:60], X[60:], np.arange(1, 61), 0)
    some = knn_judge(X[:60], y[:60], X[60:], np.array([7, 33]), 0)
    assert (some == every[[6, 32]]).all()


def test_folds_are_even_in_every_prefix():
    folds = deal_folds(57, seed=3)
    assert all(np.ptp(np.bincount(folds[:size], minlength=10)) <= 1 for size in range(1, 58))
    assert (folds != deal_folds(57, seed=4)).any()
