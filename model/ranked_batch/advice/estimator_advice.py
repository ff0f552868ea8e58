"""Which estimator to use: the best calibrated that classifies well (Cardoso 2012, 4.4.1)."""

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

import numpy as np

from ranked_batch.advice.contest import Contest, Recommendation, Scoring, choose
from ranked_batch.arrays import Floats, Rows
from ranked_batch.estimators import ESTIMATORS
from ranked_batch.estimators.base import Estimator, TrainingSet
from ranked_batch.memory import Memory
from ranked_batch.simulation.metrics import accuracy, macro_f1

BINS = 10  # The steps of confidence in which predictions are grouped: one for each of kNN's votes.
REPEATS = 5  # How often the rows are halved. Set by judgement, as are the negligible differences.
ENOUGH_PREDICTIONS = 2_000  # For each estimator; the rows are halved until there are so many.
GUESS = "the commonest class"
NEGLIGIBLE_GAP = 0.01  # A smaller lead in calibration is a tie.
NEGLIGIBLE_ACCURACY = 0.03  # A smaller lead in accuracy is not mentioned.


class Reliability(NamedTuple):
    """How often an estimator is right in each bin of confidence that it uses, lowest first."""

    confidence: Floats  # The mean probability given to the predicted class.
    accuracy: Floats
    share: Floats  # Of all predictions.

    @property
    def mse(self) -> float:
        """The mean squared gap between confidence and accuracy, all bins alike (equation 4.6)."""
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

    def take(self, rows: Rows) -> HeldOut:
        """The predictions for some of the rows."""
        return HeldOut(self.predicted[:, rows], self.confidence[:, rows], self.truth[rows])

    def reliability(self) -> Reliability:
        """Group the predictions by their confidence, and count how many are right."""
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


def hold_out_each(memory: Memory, truth: Rows, seed: int) -> dict[str, HeldOut]:
    """Have every named estimator predict rows that it has not seen."""
    repeats = min(REPEATS, ceil(ENOUGH_PREDICTIONS / len(truth)))
    return {name: hold_out(memory, truth, each, seed, repeats) for name, each in ESTIMATORS.items()}


@dataclass(frozen=True)
class EstimatorAdvice:
    """The estimator to use, and the figures of them all, the best calibrated first."""

    choice: Recommendation
    reliability: dict[str, Reliability]
    accuracy: dict[str, float]
    macro_f1: dict[str, float]
    more_accurate: list[str]  # Clearly so, than the chosen one.
    guess_accuracy: float  # Of always answering the commonest class.
    beats_guessing: bool


def advise_estimator(held: dict[str, HeldOut], truth: Rows, seed: int) -> EstimatorAdvice:
    """Choose among estimators by their predictions for held-out rows."""
    rows = np.arange(len(truth))
    predicted = {name: each.predicted for name, each in held.items()}
    guess = np.full((1, len(truth)), np.bincount(truth).argmax())

    def closeness(each: HeldOut, some: Rows) -> float:
        return -float(np.sqrt(each.take(some).reliability().weighted_mse))

    def mean_of(metric: Callable[[Rows, Rows], Floats]) -> Scoring[Rows]:
        return lambda classes, some: float(metric(classes[:, some], truth[some]).mean())

    by_calibration = Contest(held, closeness, rows, seed)
    by_f1 = Contest(predicted, mean_of(macro_f1), rows, seed)
    by_accuracy = Contest({**predicted, GUESS: guess}, mean_of(accuracy), rows, seed)
    choice, order = choose(by_calibration, by_f1, NEGLIGIBLE_GAP), by_calibration.order
    return EstimatorAdvice(
        choice=choice,
        reliability={name: held[name].reliability() for name in order},
        accuracy={name: by_accuracy.scores[name] for name in order},
        macro_f1={name: by_f1.scores[name] for name in order},
        more_accurate=[
            name for name in order if by_accuracy.beats(name, choice.name, NEGLIGIBLE_ACCURACY)
        ],
        guess_accuracy=by_accuracy.scores[GUESS],
        beats_guessing=by_accuracy.beats(choice.name, GUESS),
    )
