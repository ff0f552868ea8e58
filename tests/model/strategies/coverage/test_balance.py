"""How `auto` treats rare classes: those that stand apart, and those that look like noise."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from ranked_batch import Pool, rank
from ranked_batch.estimators.base import TrainingSet
from ranked_batch.simulation.replay import replay
from ranked_batch.strategies.coverage import doubt
from ranked_batch.strategies.coverage.doubt import class_noise


def texts(shares, apart, rows=1500, seed=0):
    """Unit vectors whose classes have these shares, and centres this far out."""
    random = np.random.default_rng(seed)
    truth = random.choice(len(shares), rows, p=shares)
    X = random.normal(size=(rows, 60)) + (np.eye(len(shares), 60) * np.c_[apart])[truth]
    return X / np.linalg.norm(X, axis=1, keepdims=True), truth


def noise_of(X, classes):
    return class_noise(TrainingSet(Pool(X).memory, np.arange(len(X)), classes, seed=0))


def test_noise_tells_a_class_that_stands_apart_from_one_scattered_among_others():
    noise = noise_of(*texts([0.6, 0.2, 0.2], apart=[0, 7, 0], rows=600))

    assert noise[1] == 0
    assert noise[2] > 0.95


def test_a_class_with_one_label_is_not_yet_noise():
    X, _ = texts([1], apart=[0], rows=50)

    assert noise_of(X, np.arange(50) // 49).tolist() == [0, 0]


def test_a_rare_class_that_stands_apart_gets_more_labels_than_doubt_alone_gives_it(monkeypatch):
    X, truth = texts([0.32, 0.32, 0.32, 0.04], apart=[3, 3, 3, 5])

    def rare_labels():
        order = replay(Pool(X), truth, batch=20, budget=160, estimator="logistic")
        return (truth[order] == 3).sum()

    balanced = rare_labels()
    monkeypatch.setattr(doubt.ModelDoubt, "needs", lambda self, counts: np.ones(len(counts)))
    monkeypatch.setattr(doubt, "_shortfall", lambda probabilities: 1)

    assert balanced > 1.5 * rare_labels()


def test_a_noisy_rare_class_is_still_predicted_where_margin_sampling_gives_it_up():
    X, truth = texts([0.85, 0.15], apart=[0, 1], rows=3000)

    def share_predicted(**options):
        order = replay(Pool(X), truth, batch=25, budget=300, estimator="logistic", **options)
        return LogisticRegression(alpha=1 / 20).fit(X[order], truth[order]).predict(X).mean()

    assert share_predicted() > 2 * share_predicted(strategy="uncertainty", score="margin")


@pytest.mark.parametrize("k", [12, 30])
def test_one_long_ranking_spreads_over_the_classes_that_lack_labels(k):
    X, truth = texts([1 / 3] * 3, apart=[6, 6, 6])
    y = np.full(len(X), -1)
    for label, count in enumerate([30, 3, 3]):
        y[np.flatnonzero(truth == label)[:count]] = label

    picked = np.bincount(truth[rank(X, y, k, estimator="logistic").indices], minlength=3)

    assert picked[1:].min() >= k / 3
