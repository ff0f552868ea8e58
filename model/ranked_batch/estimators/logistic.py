"""Logistic regression, lightly regularised because text vectors have unit length."""

from sklearn.linear_model import LogisticRegression

from ranked_batch.estimators.base import Predict, Training


def logistic(training: Training) -> Predict:
    return training.fit(LogisticRegression(C=20, tol=1e-3), training.columns_in_use)
