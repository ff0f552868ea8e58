"""What the model makes of each row: how unsure it is, and which class it would add a label to."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ranked_batch.arrays import Floats, Rows, as_shares, smallest
from ranked_batch.cores import by_blocks, on_all_cores, row_blocks
from ranked_batch.request import Request
from ranked_batch.strategies.coverage.noise import class_noise

LIKELY_CLASSES = 16
BOUNDARY_SHIFT = 1.4
LARGE_SHARES = (0.15, 0.5)
SHORTFALL_SAMPLE = 4_000
SHORTFALL_SMOOTHING = 5  # In rows.


@dataclass(frozen=True)
class Doubt:
    uncertainty: Floats  # For each row.
    likely_classes: Rows  # The likeliest for each row,
    likelihoods: Floats  # and their probabilities, scaled to add up to 1.
    counts: Floats  # One more than each class's labels.
    clarity: Floats  # For each class, from 0 if it looks like noise to 1 if it stands apart.

    def needs(self, counts: Floats) -> Floats:
        """How much each class wants another label. It falls as `counts` rise."""
        return np.asarray((counts / self.counts.max()) ** -self.clarity)


def fit_doubt(request: Request) -> Callable[[Rows], Doubt]:
    """Macro-F1 counts every class alike, so both the uncertainty and the needs favour rare ones.

    A rare class that stands apart needs more labels, so its likely rows go first. A noisy one
    would lose by that: most of those rows turn out to be something else, and teach the model never
    to predict it. For such a class, the uncertainty is moved out to the rows that the model misses.
    """
    training = request.training()
    if training is None or training.is_multi_label or request.uncertainty is not None:
        uncertainty_of = request.fit_uncertainty(without_model=1)
        return lambda rows: _without_classes(uncertainty_of(rows))
    evidence = request.evidence(training)
    predict, scorer = evidence.predict, evidence.scorer(request.score)
    labels = np.bincount(training.classes)
    # Without a large class to lose its rows to, a class goes on being predicted.
    dominance = float(np.interp(labels.max() / labels.sum(), LARGE_SHARES, [0, 1]))
    noise: Floats = np.zeros(len(labels))
    shifts = np.ones(len(labels), np.float32)
    if dominance:
        noise = class_noise(training) * dominance
        sample = request.memory.shuffled(request.seed)[:SHORTFALL_SAMPLE]
        shifts *= _shortfall(by_blocks(predict, sample)) ** (dominance / 2)
        shifts *= (labels.max() / labels) ** (BOUNDARY_SHIFT * noise)
    # On sparse rows a model is so hesitant that it expects the labels' own shares of every row.
    hesitancy = (1 - dominance) * sparse.issparse(request.memory.X)
    evenly, sharpness = (labels ** (-hesitancy / 2)).astype(np.float32), 1 + 2 * hesitancy

    def judge(rows: Rows) -> tuple[Floats, Rows, Floats]:
        probabilities = predict(rows)
        odds = as_shares(probabilities * evenly)
        classes = smallest(-odds, LIKELY_CLASSES)
        likelihoods = as_shares(np.take_along_axis(odds, classes, axis=1) ** sharpness)
        return scorer(rows, as_shares(probabilities * shifts)), classes, likelihoods

    def doubt_of(rows: Rows) -> Doubt:
        parts = on_all_cores(judge, (rows[block] for block in row_blocks(len(rows))))
        uncertainty, classes, likelihoods = map(np.concatenate, zip(*parts, strict=True))
        return Doubt(uncertainty, classes, likelihoods, counts=labels + 1.0, clarity=1 - noise)

    return doubt_of


def _shortfall(probabilities: Floats) -> Floats:
    """For each class, how many times more often the model expects it than predicts it."""
    predicted = np.bincount(probabilities.argmax(axis=1), minlength=probabilities.shape[1])
    expected = probabilities.sum(axis=0)
    return np.asarray((expected + SHORTFALL_SMOOTHING) / (predicted + SHORTFALL_SMOOTHING))


def _without_classes(uncertainty: Floats) -> Doubt:
    shape = (len(uncertainty), 1)
    return Doubt(uncertainty, np.zeros(shape, np.intp), np.ones(shape), np.ones(1), np.zeros(1))
