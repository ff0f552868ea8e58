"""Holds each score to the equation in chapter 2 of the thesis."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import entropy, spearmanr
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.datasets import make_blobs
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

from ranked_batch import rank
from ranked_batch.uncertainties import base, expected_error

pytestmark = pytest.mark.filterwarnings("error")

X, TRUTH = make_blobs(42, centers=[[0, 1], [2, 1], [1, 3]], random_state=0)
Y = np.where(np.arange(42) < 18, TRUTH, -1)
LABELLED, OPEN = np.flatnonzero(Y >= 0), np.flatnonzero(Y < 0)
PROBABILITIES = GaussianNB().fit(X[LABELLED], Y[LABELLED]).predict_proba(X[OPEN])


def scores(score, estimator="gaussian-nb", **options):
    """Each open row's score, in row order."""
    ranking = rank(X, Y, strategy="uncertainty", estimator=estimator, score=score, **options)
    return ranking.scores[ranking.indices.argsort()]


def test_the_three_measures_of_confidence():
    second, first = np.sort(PROBABILITIES)[:, -2:].T

    assert scores("least-confident") == pytest.approx(1 - first, abs=1e-5)
    assert scores("margin") == pytest.approx(1 - (first - second), abs=1e-5)
    assert scores("entropy") == pytest.approx(entropy(PROBABILITIES, base=3, axis=1), abs=1e-5)


def test_information_density_is_entropy_times_mean_similarity():
    similarity = 1 - cdist(X[OPEN], X[OPEN], "cityblock") / np.ptp(X, axis=0).sum()
    expected = entropy(PROBABILITIES, base=3, axis=1) * similarity.mean(axis=1)

    found = scores("information-density", similarity="manhattan")

    assert found == pytest.approx(expected, abs=1e-5)


class Watched(ClassifierMixin, BaseEstimator):
    """Naive Bayes that lists its fitted copies."""

    fitted = ()

    def fit(self, X, y):
        self.model_ = GaussianNB().fit(X, y)
        Watched.fitted += (self.model_,)
        return self

    def predict_proba(self, X):
        return self.model_.predict_proba(X)


@pytest.mark.parametrize("score", ["vote-entropy", "kl-divergence"])
def test_a_committee_of_bagged_models_scores_its_disagreement(score, monkeypatch):
    monkeypatch.setattr(Watched, "fitted", ())

    found = scores(score, Watched())

    members = Watched.fitted[1:]
    opinions = np.array([member.predict_proba(X[OPEN]) for member in members])
    votes = [np.bincount(row, minlength=3) for row in opinions.argmax(axis=2).T]
    expected = {
        "vote-entropy": entropy(votes, base=3, axis=1),
        "kl-divergence": entropy(opinions, opinions.mean(axis=0), base=3, axis=2).mean(axis=0),
    }
    assert found == pytest.approx(expected[score], abs=1e-9)
    assert found.max() > 0.1
    assert len({member.theta_.tobytes() for member in members}) == 10


@pytest.mark.parametrize(
    ("score", "loss"),
    [
        ("expected-error", lambda p: (1 - p.max(axis=1)).sum()),  # Equation 2.9.
        ("expected-log-loss", lambda p: entropy(p, axis=1).sum()),  # Equation 2.10.
    ],
)
def test_expected_error_orders_rows_by_their_risk(score, loss):
    def loss_with(row, label):
        model = GaussianNB().fit(X[[*LABELLED, row]], [*Y[LABELLED], label])
        return loss(model.predict_proba(X[OPEN]))

    risks = [
        sum(p * loss_with(row, label) for label, p in enumerate(probabilities))
        for row, probabilities in zip(OPEN, PROBABILITIES, strict=True)
    ]

    assert (-scores(score)).argsort().tolist() == np.argsort(risks).tolist()


def test_expected_error_refits_for_a_bounded_sample_and_the_rest_follow_by_doubt(monkeypatch):
    monkeypatch.setattr(Watched, "fitted", ())
    monkeypatch.setattr(base, "POOL_SAMPLE", 10)
    monkeypatch.setattr(expected_error, "SHORTLIST", 4)

    found = scores("expected-error", Watched())

    assert len(Watched.fitted) == 1 + 4 * 3
    assert (found >= 0.5).sum() == 4
    assert found[found < 0.5] == pytest.approx((1 - PROBABILITIES.max(axis=1))[found < 0.5] / 2)


def test_variance_reduction_follows_the_fall_in_the_pools_variance():
    points = (X - X.mean(axis=0)) / np.sqrt(X.var(axis=0).sum())
    points = np.column_stack([points, np.ones(len(X))])
    model = LogisticRegression(alpha=1 / 20, fit_intercept=False).fit(points[LABELLED], Y[LABELLED])
    slopes = model.predict_proba(points) * (1 - model.predict_proba(points))

    def variance(known):  # Equation 2.12, summed over the pool and the classes.
        total = 0
        for slope in slopes.T:
            fisher = np.eye(3) / 20 + sum(slope[i] * np.outer(points[i], points[i]) for i in known)
            gradients = slope[OPEN, None] * points[OPEN]
            total += sum(g @ np.linalg.solve(fisher, g) for g in gradients)
        return total

    falls = [variance(LABELLED) - variance([*LABELLED, row]) for row in OPEN]

    assert spearmanr(scores("variance-reduction"), falls).statistic > 0.995
