"""What a strategy is given, and what it provides."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ranked_batch.arrays import Floats, Rows, blocks
from ranked_batch.checks import UNLABELLED
from ranked_batch.estimators.base import Estimator, Training
from ranked_batch.greedy import Picks
from ranked_batch.memory import Memory
from ranked_batch.spaces import SpaceType
from ranked_batch.uncertainty import Measure

PREDICTION_BLOCK = 4096


@dataclass(frozen=True)
class Request:
    """The checked arguments of one ranking. `candidates` is sorted and never empty in `picks`."""

    memory: Memory
    labels: Rows
    chosen: Rows
    candidates: Rows
    estimator: Estimator
    similarity: SpaceType
    uncertainty: Floats | None
    seed: int

    @property
    def labelled(self) -> Rows:
        return np.flatnonzero(self.labels != UNLABELLED)

    def fit_uncertainty(self, measure: Measure, without_model: float) -> Callable[[Rows], Floats]:
        """A function from rows to their uncertainty: the caller's own, or the estimator's."""
        if self.uncertainty is not None:
            return self.uncertainty.take
        labelled = self.labelled
        seen, classes = np.unique(self.labels[labelled], return_inverse=True)
        if len(seen) < 2:
            return lambda rows: np.full(len(rows), without_model, np.float32)
        predict = self.estimator(Training(self.memory, labelled, classes, self.seed))

        def uncertainty_of(rows: Rows) -> Floats:
            scores = np.empty(len(rows), np.float32)
            for block in blocks(len(rows), PREDICTION_BLOCK):
                scores[block] = measure(predict(rows[block]))
            # Naive Bayes, for one, answers NaN when no column varies.
            return np.nan_to_num(scores, nan=without_model).clip(0, 1)

        return uncertainty_of


@dataclass(frozen=True)
class Strategy:
    picks: Callable[[Request], Picks]  # A generator of every candidate and its score, best first.
    prepare: Callable[[Memory, SpaceType, int], object]  # The work that needs no labels.
    estimator: Estimator  # What estimator="auto" means.
