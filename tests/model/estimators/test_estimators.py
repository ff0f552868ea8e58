"""Named estimators and callers' own classifiers."""

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist, pdist
from sklearn.datasets import load_iris, load_wine
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, normalize
from sklearn.svm import LinearSVC

from ranked_batch import ESTIMATORS, EstimatorError, Pool, rank
from ranked_batch.estimators.base import TrainingSet
from ranked_batch.process_settings import one_core

pytestmark = pytest.mark.filterwarnings("error")

IRIS, SPECIES = load_iris(return_X_y=True)
LABELS = np.where(np.arange(150) % 5 == 0, SPECIES, -1)


def head(X, estimator, seed=0):
    return rank(X, LABELS, 15, estimator=estimator, seed=seed).scores.tolist()


def rocchio(X, rows, classes):
    """Algorithms 3 and 4."""
    centroids = [X[rows[classes == label]].mean(axis=0) for label in np.unique(classes)]
    similarities = 1 - cdist(X, centroids) / pdist(X).max()
    return similarities / similarities.sum(axis=1, keepdims=True)


def by(classifier):
    return lambda X, rows, classes: classifier.fit(X[rows], classes).predict_proba(X)


@pytest.mark.parametrize("pack", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(
    ("name", "reference"),
    [
        ("knn", by(KNeighborsClassifier(10))),
        ("gaussian-nb", by(GaussianNB())),
        ("multinomial-nb", by(MultinomialNB())),
        ("rocchio", rocchio),
    ],
)
def test_probabilities_match_a_plain_version(name, reference, pack):
    X, truth = load_wine(return_X_y=True)
    X = np.log1p(X)
    rows = np.r_[0:59:3, 59:130:4, 177]  # The last class has one row, and so no variance.

    predict = ESTIMATORS[name](TrainingSet(Pool(pack(X)).memory, rows, truth[rows], seed=0))

    assert predict(np.arange(len(X))) == pytest.approx(reference(X, rows, truth[rows]), abs=1e-4)


@pytest.mark.parametrize("pack", [np.asarray, sparse.csr_array])
def test_multinomial_naive_bayes_tells_negative_values_from_positive(pack):
    X = np.array([[-5.0, 1], [5, 1], [-4, 1], [4, 1]])

    predict = ESTIMATORS["multinomial-nb"](
        TrainingSet(Pool(pack(X)).memory, np.arange(2), np.arange(2), seed=0)
    )

    assert predict(np.array([2, 3])).round(1).tolist() == [[1, 0], [0, 1]]


def test_a_classifier_can_be_named():
    assert head(IRIS, "LinearSVC") == head(IRIS, LinearSVC()) != head(IRIS, "logistic")


def test_a_classifiers_refusal_names_it():
    with pytest.raises(EstimatorError, match=r"GaussianNB\(\) cannot use this data.*[Ss]parse"):
        head(sparse.csr_array(IRIS), "GaussianNB")


@pytest.mark.parametrize("estimator", ["knn", "logistic", "trees", LinearSVC()], ids=str)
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


def test_logistic_on_far_more_columns_than_labels_is_the_same_model():
    X = normalize(sparse.random_array((300, 5_000), density=0.02, rng=0, format="csr"))
    rows = np.r_[0:60, 0]  # With a copy.

    predict = ESTIMATORS["logistic"](TrainingSet(Pool(X).memory, rows, rows % 3, seed=0))

    with one_core():
        exact = LogisticRegression(alpha=1 / 20, tol=1e-8).fit(X[rows], rows % 3).predict_proba(X)
    assert predict(np.arange(300)) == pytest.approx(exact, abs=0.02)


def test_knn_gives_a_tied_vote_to_the_lower_row_whatever_order_the_labels_came_in():
    memory, classes = Pool(np.ones((30, 2))).memory, np.arange(20) // 10
    for rows in (np.arange(8, 20), np.arange(20)):
        predict = ESTIMATORS["knn"](TrainingSet(memory, rows, classes[rows], seed=0))
        probabilities = predict(np.array([25]))

    assert probabilities.tolist() == [[1, 0]]
