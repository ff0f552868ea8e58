"""Named estimators and callers' own classifiers."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_iris
from sklearn.ensemble import RandomForestClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from ranked_batch import rank
from ranked_batch.estimators import ESTIMATORS

pytestmark = pytest.mark.filterwarnings("error")

IRIS, SPECIES = load_iris(return_X_y=True)
LABELS = np.where(np.arange(150) % 5 == 0, SPECIES, -1)


def head(X, estimator, seed=0):
    return rank(X, LABELS, 15, estimator=estimator, seed=seed).scores.tolist()


@pytest.mark.parametrize("estimator", [*ESTIMATORS, LinearSVC()], ids=str)
def test_the_first_pick_is_near_the_class_boundary(estimator):
    X = np.linspace(-3, 3, 301)[:, None]
    y = np.where(np.arange(301) % 10 == 5, X[:, 0] > 1, -1)

    (first,) = rank(X, y, 1, estimator=estimator).indices

    assert abs(X[first, 0] - 1) < 0.25


@pytest.mark.parametrize(
    ("X", "expected"),
    [(IRIS, "trees"), (np.tile(IRIS, 96), "logistic"), (sparse.csr_array(IRIS), "logistic")],
    ids=["table", "wide", "sparse"],
)
def test_auto_suits_the_estimator_to_the_features(X, expected):
    assert [name for name in ESTIMATORS if head(X, name) == head(X, "auto")] == [expected]


def test_a_classifier_is_cloned_and_seeded_even_inside_a_pipeline():
    forest = RandomForestClassifier(5)
    pipeline = make_pipeline(StandardScaler(), forest)

    assert head(IRIS, pipeline, seed=1) == head(IRIS, pipeline, seed=1)
    assert head(IRIS, pipeline, seed=1) != head(IRIS, pipeline, seed=2)
    assert forest.random_state is None
    assert not hasattr(forest, "classes_")


def test_a_classifier_sees_the_features_as_given():
    counts = IRIS + 100  # Centred, these would be negative, which this classifier refuses.

    assert len(head(counts, MultinomialNB())) == 15


def test_trees_take_a_sparse_matrix_with_64_bit_indices():
    X = sparse.csr_array(IRIS)
    X.indices, X.indptr = X.indices.astype(np.int64), X.indptr.astype(np.int64)

    assert head(X, "trees") == head(sparse.csr_array(IRIS), "trees")
