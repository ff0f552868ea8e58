"""The estimator `auto` as plain arrays, which label rows from outside the pool."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from ranked_batch import checks
from ranked_batch.answers import Prediction, ToLabels, read_answers, two_best
from ranked_batch.arrays import Floats, Matrix, Rows, dense, is_text_like
from ranked_batch.estimators.base import training_from
from ranked_batch.estimators.logistic import Linear, fit_linear
from ranked_batch.estimators.trees import Forest, as_arrays, grow_forest
from ranked_batch.pool import Pool
from ranked_batch.process_settings import one_core
from ranked_batch.spaces.centred import Centred


@dataclass(frozen=True)
class Classifier:
    """A fitted `model` that takes these `columns` of the features, less their `offsets`."""

    columns: Rows
    offsets: Floats
    model: Linear | Forest
    to_labels: ToLabels

    def predict(self, X: Matrix) -> Prediction:
        """Label each row and give a confidence, like `ranked_batch.predict`. X is made dense."""
        probabilities = self.model.probabilities(dense(X[:, self.columns]) - self.offsets)
        best = two_best(probabilities)
        return best._replace(labels=self.to_labels(best.labels), rivals=self.to_labels(best.rivals))


def fit_classifier(pool: Pool, y: ArrayLike, weights: ArrayLike | None = None) -> Classifier | None:
    """Fit the model that `ranked_batch.predict` uses by default. None until two answers differ."""
    labels = checks.check_answers(y, len(pool))
    trust = None if weights is None else checks.check_weights(weights, labels)
    training = training_from(pool.memory, labels, trust, seed=0)
    if training is None:
        return None
    X = pool.memory.X
    with one_core():
        model = fit_linear(training) if is_text_like(X) else as_arrays(grow_forest(training))
    columns = training.sparse_columns if sparse.issparse(X) else np.arange(X.shape[1])
    offsets = dense(Centred(X).offsets)[0, columns]
    return Classifier(columns, offsets, model, read_answers(labels[training.rows])[1])
