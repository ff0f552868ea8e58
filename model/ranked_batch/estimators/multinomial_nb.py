"""Multinomial naive Bayes, the learner of Cardellino et al., for counts and TF-IDF weights."""

import numpy as np
from scipy import sparse
from sklearn.naive_bayes import MultinomialNB

from ranked_batch.arrays import Matrix
from ranked_batch.estimators.base import Predict, TrainingSet


def multinomial_nb(training: TrainingSet) -> Predict:
    """Fit naive Bayes with the features read as counts."""
    memory = training.memory
    counts = memory.once(_as_counts, lambda: _as_counts(memory.X))
    return training.fit(MultinomialNB(), counts.__getitem__)


def _as_counts(X: Matrix) -> Matrix:
    """Counts cannot be negative, so negative values become counts in columns of their own."""
    if X.min() >= 0:
        return X
    if not sparse.issparse(X):
        return np.hstack([X, -X]).clip(min=0)
    is_signed = X.min(axis=0).toarray() < 0
    return sparse.hstack([X, -X[:, is_signed]], format="csr").maximum(0)
