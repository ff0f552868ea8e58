"""Which estimator to use: the best calibrated of those that classify well."""

from dataclasses import dataclass

import numpy as np

from ranked_batch.advice.calibration import HeldOut, Reliability
from ranked_batch.advice.contest import Contest, Recommendation, choose
from ranked_batch.arrays import Rows
from ranked_batch.simulation.metrics import accuracy, macro_f1

GUESS = "the commonest class"
NEGLIGIBLE_GAP = 0.01  # Between confidence and accuracy.
NEGLIGIBLE_ACCURACY = 0.03


@dataclass(frozen=True)
class EstimatorAdvice:
    """The dictionaries hold every estimator, the best calibrated first."""

    choice: Recommendation
    reliability: dict[str, Reliability]
    accuracy: dict[str, float]
    macro_f1: dict[str, float]
    more_accurate: list[str]  # Clearly so, than the chosen one.
    guess_accuracy: float  # Of always answering the commonest class.
    beats_guessing: bool


def advise_estimator(held: dict[str, HeldOut], truth: Rows, seed: int) -> EstimatorAdvice:
    rows = np.arange(len(truth))
    predicted = {name: each.predicted for name, each in held.items()}
    guess = np.full((1, len(truth)), np.bincount(truth).argmax())

    def closeness(each: HeldOut, some: Rows) -> float:
        return -float(np.sqrt(each.take(some).reliability().weighted_mse))

    def f1(classes: Rows, some: Rows) -> float:
        return float(macro_f1(classes[:, some], truth[some]).mean())

    def hits(classes: Rows, some: Rows) -> float:
        return float(accuracy(classes[:, some], truth[some]).mean())

    by_calibration = Contest.hold(held, closeness, rows, seed)
    by_f1 = Contest.hold(predicted, f1, rows, seed)
    by_accuracy = Contest.hold({**predicted, GUESS: guess}, hits, rows, seed)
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
