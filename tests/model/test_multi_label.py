"""Multi-label answers are learnt, predicted, doubted and simulated."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, f1_score

from ranked_batch import ESTIMATORS, fit_uncertainty, predict, rank, simulate
from ranked_batch.answers import no_and_yes
from ranked_batch.estimators.sigmoids import fit_sigmoids, sigmoid
from ranked_batch.simulation import metrics
from ranked_batch.uncertainties.base import open_choice
from ranked_batch.uncertainties.confidence import small_margin

pytestmark = pytest.mark.filterwarnings("error")

RANDOM = np.random.default_rng(0)
VARYING = RANDOM.integers(2, size=(300, 3))
X = np.hstack([VARYING, 1 - VARYING]) + RANDOM.normal(scale=0.1, size=(300, 6))
TRUTH = np.column_stack([np.ones(300, int), VARYING, np.zeros(300, int)])
Y = np.where(np.arange(300)[:, np.newaxis] < 150, TRUTH, -1)


@pytest.mark.parametrize("estimator", [*ESTIMATORS, "LinearSVC"])
def test_every_estimator_predicts_whole_rows(estimator):
    rows = np.arange(299, 149, -1)
    labels, confidences = predict(X, Y, estimator=estimator, rows=rows)[:2]

    assert (labels == TRUTH[rows]).all(axis=1).mean() > 0.9
    assert confidences.shape == (150,)
    assert 0.125 < confidences.min() <= confidences.max() <= 1


@pytest.mark.parametrize("estimator", ["logistic", "trees", "knn", "gaussian-nb"])
def test_distrusted_answers_are_outweighed(estimator):
    y, is_wrong = Y.copy(), np.arange(300) < 90
    y[is_wrong, 1:4] = 1 - y[is_wrong, 1:4]

    found = predict(X, y, estimator=estimator, weights=np.where(is_wrong, 0.001, 1))

    assert (found.labels == TRUTH)[150:].mean() > 0.95


def test_one_mark_at_most_is_predicted_in_the_callers_columns():
    truth = np.column_stack([TRUTH[:, 4], VARYING[:, 0] & VARYING[:, 1], 1 - VARYING[:, 0]])
    y = np.where(Y[:, :3] < 0, -1, truth)

    assert predict(X, y, estimator="logistic").labels.tolist() == truth.tolist()
    assert predict(X, y, rows=[]).labels.shape == (0, 3)


@pytest.mark.parametrize("y", [np.full((300, 2), -1), Y[:, [0, 4]]], ids=["no answer", "all alike"])
def test_there_is_nothing_to_learn_until_answers_differ(y):
    assert fit_uncertainty(X, y) is None
    with pytest.raises(ValueError, match="two different rows"):
        predict(X, y)


@pytest.mark.parametrize("y", [Y, Y[:, 1]], ids=["marks", "class numbers"])
def test_the_fitted_uncertainty_is_the_one_that_rank_uses(y):
    ranking = rank(X, y, strategy="uncertainty", score="margin", estimator="logistic")
    uncertainty_of = fit_uncertainty(X, y, estimator="logistic")

    assert uncertainty_of(ranking.indices) == pytest.approx(ranking.scores, abs=1e-6)
    with pytest.raises(ValueError, match="0 to 299; got 300"):
        uncertainty_of([300])


def test_an_uncertainty_is_fitted_when_every_row_is_labelled():
    uncertainty_of = fit_uncertainty(X, TRUTH, estimator="logistic", score="information-density")

    assert uncertainty_of([0, 1]).min() > 0


def test_an_uncertainty_function_is_asked_only_about_rows_that_are_needed():
    asked = []

    def uncertainty_of(rows):
        asked.extend(rows)
        return np.ones(len(rows))

    rank(X, Y, strategy="uncertainty", uncertainty=uncertainty_of, candidates=[3, 200, 250])

    assert sorted(asked) == [200, 250]


@pytest.mark.parametrize(
    ("yes", "answers", "expected"),
    [
        ([1, 1, 0], [[1, 1, 0]], 0),
        ([1, 0.5001, 0], [[1, 1, 0]], 1),
        ([0.01, 0.01, 0], [[1, 1, 0]], 1),
        ([0.001, 0.001, 0], [[1, 1, 0], [0, 0, 0]], 0),
    ],
    ids=["two sure marks", "an open second mark", "a mark is missing", "empty answers happen"],
)
def test_doubt_is_about_the_mark_that_is_still_open(yes, answers, expected):
    choice = open_choice(no_and_yes(np.array([yes], float)), np.array(answers))

    assert small_margin(choice) == pytest.approx([expected], abs=0.01)


@pytest.mark.parametrize("pack", [np.asarray, sparse.csr_array])
def test_the_joint_fit_is_scikit_learns_for_each_class(pack):
    random = np.random.default_rng(1)
    points = random.normal(size=(200, 5)) * [1, 1, 30, 0.1, 0] + 2
    marks = (points[:, :3] + random.normal(size=(200, 3)) > [2, 4, 2]).astype(int)
    weights = random.random(200)

    coefficients, intercepts = fit_sigmoids(pack(points), marks, weights, C=0.5)

    for found, column in zip(sigmoid(points @ coefficients + intercepts).T, marks.T, strict=True):
        exact = LogisticRegression(alpha=1 / 0.5, solver="newton-cholesky").fit(
            points, column, weights
        )
        assert np.abs(found - exact.predict_proba(points)[:, 1]).mean() < 0.01


def test_the_metrics_are_scikit_learns():
    truth = TRUTH[:, 1:]
    found = truth ^ (np.random.default_rng(2).random(truth.shape) < 0.2)
    points = found[np.newaxis]
    recalls = metrics.balanced_recall(points, truth)[0]

    assert metrics.micro_f1(points, truth) == pytest.approx(f1_score(truth, found, average="micro"))
    assert metrics.multi_label_macro_f1(points, truth) == pytest.approx(
        f1_score(truth, found, average="macro", labels=[0, 1, 2])
    )
    assert recalls[0] == pytest.approx(balanced_accuracy_score(truth[:, 0], found[:, 0]))
    assert np.isnan(recalls[3])


def test_a_simulation_tells_learning_from_guessing():
    options = {"judge": "logistic", "budget": 32, "batch": 16, "splits": 3, "workers": 1}
    methods = {"auto": {"estimator": "logistic"}}
    learning = simulate(X, Y, methods, **options)
    guessing = simulate(X[::-1], Y, methods, **options)

    assert len(learning.plan.rows) == 150
    assert learning.curves["auto"].macro_f1[:, -1].min() > 0.95
    assert learning.learnt
    assert not guessing.learnt
