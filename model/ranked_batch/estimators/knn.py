"""The thesis's estimator: each class's share of the ten nearest labelled rows."""

from sklearn.neighbors import KNeighborsClassifier

from ranked_batch.estimators.base import Predict, Training

VOTERS = 10


def knn(training: Training) -> Predict:
    # With ten labels or fewer they all vote, so every row is equally uncertain.
    classifier = KNeighborsClassifier(min(VOTERS, len(training.rows)))
    return training.fit(classifier, training.vectors)
