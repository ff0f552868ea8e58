"""The baselines, alpha and the cold starts."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from ranked_batch import STRATEGIES, rank

X, TRUTH = make_blobs(100, n_features=5, cluster_std=4, center_box=(-4, 4), random_state=0)
NONE = np.full(100, -1)
Y = np.where(np.arange(100) < 20, TRUTH, -1)


def order(y, k=None, **options):
    return rank(X, y, k, **options).indices.tolist()


def test_uncertainty_sorts_by_doubt_and_the_reversed_strategy_the_other_way():
    doubt = np.random.default_rng(0).random(100)
    rising = (20 + doubt[20:].argsort()).tolist()

    assert order(Y, strategy="reversed-uncertainty", uncertainty=doubt) == rising
    assert order(Y, strategy="uncertainty", uncertainty=doubt) == rising[::-1]


@pytest.mark.parametrize("score", ["least-confident", "margin", "entropy"])
def test_the_most_certain_row_is_found_when_every_probability_rounds_to_one(score):
    counts = np.array([[9, 0], [0, 9], *([length, 0] for length in range(30, 60))])
    assert (MultinomialNB().fit(counts[:2], [0, 1]).predict_proba(counts[2:])[:, 0] == 1).all()

    ranking = rank(
        counts,
        [0, 1] + [-1] * 30,
        strategy="reversed-uncertainty",
        estimator="multinomial-nb",
        score=score,
    )

    assert ranking.indices.tolist() == list(range(31, 1, -1))


@pytest.mark.parametrize("strategy", ["random", "uncertainty", "reversed-uncertainty", "brinker"])
def test_with_nothing_to_go_by_the_seed_decides_and_not_the_import_order(strategy):
    firsts = [order(NONE, 1, strategy=strategy, seed=seed)[0] for seed in range(40)]

    assert len(set(firsts)) > 25
    assert 35 < np.mean(firsts) < 65


def test_brinker_matches_equation_4_12():
    svm = LinearSVC().fit(X[:20], TRUTH[:20])
    distance = np.abs(svm.decision_function(X)).min(axis=1)
    cosine = np.abs(1 - cdist(X, X, "cosine"))
    batch, left = [], set(range(20, 100))
    while left:
        costs = {i: 0.5 * distance[i] + 0.5 * cosine[i, batch].max(initial=0) for i in left}
        batch.append(min(costs, key=costs.get))
        left.remove(batch[-1])

    assert order(Y, strategy="brinker") == batch


@pytest.mark.parametrize(
    ("options", "alpha"),
    [
        ({}, 0.8),
        ({"alpha": "pool"}, 0.8),
        ({"alpha": 0.25}, 0.25),
        ({"alpha": "speed", "speed": 1}, 1 / 21),
        ({"alpha": "speed", "speed": 1e6}, 0.8),
        ({"alpha": "speed", "k": 5}, 5 / 25),
        ({"alpha": "speed"}, 0.8),
    ],
)
def test_alpha_weighs_diversity(options, alpha):
    # Every row is as unlike the others as can be, and none is uncertain.
    ranking = rank(np.eye(100), Y, strategy="ranked-batch", uncertainty=np.zeros(100), **options)

    assert ranking.scores == pytest.approx(alpha)


def test_with_alpha_zero_the_thesis_is_uncertainty_sampling():
    options = {"estimator": "logistic", "k": 20}

    assert order(Y, strategy="ranked-batch", alpha=0, **options) == order(
        Y, strategy="uncertainty", **options
    )


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize(("cold_start", "count"), [("random", 1), (0.2, 20)])
def test_a_random_start_is_followed_by_the_strategy(strategy, cold_start, count):
    random = order(NONE, count, strategy="random", seed=4)

    found = order(NONE, strategy=strategy, cold_start=cold_start, seed=4)

    assert found == random + order(NONE, strategy=strategy, chosen=random, seed=4)


def test_a_random_share_goes_on_across_rankings_until_it_is_labelled():
    random = order(NONE, 20, strategy="random")
    y = NONE.copy()
    y[random[:15]] = TRUTH[random[:15]]

    found = order(y, strategy="ranked-batch", cold_start=0.2)

    assert found == random[15:] + order(y, strategy="ranked-batch", chosen=random[15:])


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_any_strategy_can_start_from_the_most_central_row(strategy):
    central = cdist(X, X).sum(axis=1).argmin()

    assert order(NONE, 1, strategy=strategy, cold_start="central", similarity="euclidean") == [
        central
    ]
