"""Labels that are trusted less, and the model's own labels."""

import numpy as np
import pytest

from ranked_batch import ESTIMATORS, predict, rank
from ranked_batch.estimators.kernel_ridge import RIDGE, left_out_predictions
from ranked_batch.spaces.squared_euclidean import SquaredEuclidean
from tests.support.crowds import features_of

TRUTH = np.arange(600) % 2
X = features_of(TRUTH, apart=4)
IS_WRONG = (np.arange(600) < 140) & (TRUTH == 1) | (np.arange(600) < 120)
Y = np.where(np.arange(600) < 200, TRUTH ^ IS_WRONG, -1)
WEIGHTS = np.where(IS_WRONG, 0.01, 1)


@pytest.mark.parametrize("estimator", [*ESTIMATORS, "RidgeClassifier"])
def test_every_estimator_follows_the_labels_that_are_trusted(estimator):
    def accuracy(**options):
        return (predict(X, Y, estimator=estimator, **options).labels == TRUTH).mean()

    assert accuracy(weights=WEIGHTS) > 0.9 > 0.5 > accuracy()


@pytest.mark.parametrize("strategy", ["auto", "ranked-batch", "uncertainty", "brinker"])
def test_weights_change_the_order_unless_they_are_all_alike(strategy):
    def order(**options):
        return rank(X, Y, 10, strategy=strategy, **options).indices.tolist()

    assert order(weights=np.where(Y >= 0, 0.5, np.nan)) == order() != order(weights=WEIGHTS)


def test_bad_weights_and_too_few_classes_are_named():
    with pytest.raises(ValueError, match=r"weights must hold scores in \[0, 1\]; got 2"):
        rank(X, Y, weights=2 * WEIGHTS)
    with pytest.raises(ValueError, match="two classes at least"):
        predict(X, np.minimum(Y, 0))


def test_predictions_use_the_callers_class_numbers():
    found = predict(X, np.where(Y >= 0, 7 * TRUTH + 3, -1))
    assert (found.labels == 7 * TRUTH + 3).mean() > 0.98
    assert found.confidences.min() >= 0.5


def test_a_left_out_prediction_equals_a_fit_without_that_row():
    points, targets = X[:40], np.eye(2)[TRUTH[:40]]
    distances = ((points[:, None] - points) ** 2).sum(axis=2)
    kernel = np.exp(-distances / np.median(distances[distances > 0]))
    refit = kernel[0, 1:] @ np.linalg.solve(kernel[1:, 1:] + RIDGE * np.eye(39), targets[1:] - 0.5)

    found = left_out_predictions(SquaredEuclidean(points), np.arange(40), targets, sharpness=1)

    assert found[0] == pytest.approx(refit, abs=1e-3)
