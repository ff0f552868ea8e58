"""Whether an estimator is right as often as it says it is (Cardoso 2012, section 4.4.1)."""

from typing import NamedTuple

import numpy as np

from ranked_batch.arrays import Floats, Rows
from ranked_batch.estimators.base import Estimator, TrainingSet
from ranked_batch.memory import Memory

BINS = 10
REPEATS = 5


class Reliability(NamedTuple):
    """The bins of confidence that hold a prediction, lowest first."""

    confidence: Floats  # The mean probability given to the predicted class.
    accuracy: Floats
    share: Floats  # Of all predictions.

    @property
    def mse(self) -> float:
        """Equation 4.6, in which a bin of one prediction counts as much as one of thousands."""
        return float(np.mean((self.accuracy - self.confidence) ** 2))

    @property
    def weighted_mse(self) -> float:
        """The same squared gaps, with each bin weighted by its share of the predictions."""
        return float(self.share @ (self.accuracy - self.confidence) ** 2)


class HeldOut(NamedTuple):
    """Predictions of shape (repeats, rows), each by a model that had not seen its row."""

    predicted: Rows
    confidence: Floats
    truth: Rows

    def take(self, rows: Rows) -> "HeldOut":
        return HeldOut(self.predicted[:, rows], self.confidence[:, rows], self.truth[rows])

    def reliability(self) -> Reliability:
        confidence = self.confidence.ravel()
        # Shares of votes fall on the edges. Rounding keeps all of one value in the bin below.
        bins = np.ceil(np.round(confidence * BINS, 4)).astype(np.intp)
        counts = np.bincount(bins)
        filled = counts > 0
        return Reliability(
            np.bincount(bins, confidence)[filled] / counts[filled],
            np.bincount(bins, (self.predicted == self.truth).ravel())[filled] / counts[filled],
            counts[filled] / len(bins),
        )


def hold_out(
    memory: Memory, truth: Rows, estimator: Estimator, seed: int, repeats: int = REPEATS
) -> HeldOut:
    """Halve the rows at random, and predict each half from the other, `repeats` times over."""
    predicted = np.empty((repeats, len(truth)), np.intp)
    confidence = np.empty(predicted.shape)
    random = np.random.default_rng(seed)
    for repeat in range(repeats):
        # Dealt class by class, so that a rare class is in both halves.
        order = np.lexsort([random.random(len(truth)), truth])
        first, second = (random.permutation(order[start::2]) for start in (0, 1))
        for known, unknown in (first, second), (second, first):
            seen, classes = np.unique(truth[known], return_inverse=True)
            probabilities: Floats = np.ones((len(unknown), 1))
            if len(seen) > 1:
                probabilities = estimator(TrainingSet(memory, known, classes, seed))(unknown)
            predicted[repeat, unknown] = seen[probabilities.argmax(axis=1)]
            confidence[repeat, unknown] = probabilities.max(axis=1)
    return HeldOut(predicted, confidence, truth)
