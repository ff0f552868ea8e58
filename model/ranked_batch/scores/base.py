"""What a score is given, and what it provides."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ranked_batch.arrays import Floats, Rows, sample_rows
from ranked_batch.estimators.base import Estimator, Predict, Training
from ranked_batch.spaces import SpaceType

POOL_SAMPLE = 1_000

Scorer = Callable[[Rows], Floats]  # From row numbers to scores in [0, 1], higher if more useful.
Measure = Callable[[Floats], Floats]  # The same from rows of class probabilities.


@dataclass(frozen=True)
class Evidence:
    training: Training
    estimator: Estimator
    similarity: SpaceType

    def fit(self) -> Predict:
        return self.estimator(self.training)

    def pool_sample(self) -> Rows:
        """Unlabelled rows that stand for all, where the whole pool would cost too much."""
        training = self.training
        unlabelled = np.delete(np.arange(len(training.memory)), training.rows)
        return unlabelled[sample_rows(len(unlabelled), POOL_SAMPLE, training.seed)]


Score = Callable[[Evidence], Scorer]


def from_probabilities(measure: Measure) -> Score:
    def score(evidence: Evidence) -> Scorer:
        predict = evidence.fit()
        return lambda rows: measure(predict(rows))

    return score
