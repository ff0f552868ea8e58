"""What a score is given, and what it provides."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ranked_batch.arrays import Floats, Rows, sample_rows
from ranked_batch.estimators.base import Estimator, Predict, Training
from ranked_batch.spaces import SpaceType

POOL_SAMPLE = 1_000

# From row numbers and their probabilities to scores in [0, 1], higher if more useful.
Scorer = Callable[[Rows, Floats], Floats]
Measure = Callable[[Floats], Floats]  # The same from the probabilities alone.


@dataclass(frozen=True)
class Evidence:
    training: Training
    estimator: Estimator
    predict: Predict  # The estimator, fitted to the training rows.
    similarity: SpaceType

    def pool_sample(self) -> Rows:
        """Unlabelled rows that stand for all, where the whole pool would cost too much."""
        training = self.training
        unlabelled = np.delete(np.arange(len(training.memory)), training.rows)
        return unlabelled[sample_rows(len(unlabelled), POOL_SAMPLE, training.seed)]


Score = Callable[[Evidence], Scorer]


def from_probabilities(measure: Measure) -> Score:
    return lambda evidence: lambda rows, probabilities: measure(probabilities)
