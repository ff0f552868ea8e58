"""The checked arguments of one ranking."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ranked_batch.arrays import Floats, Rows, UncertaintyOf
from ranked_batch.checks import has_label
from ranked_batch.estimators.base import Estimator, TrainingSet, training_from
from ranked_batch.memory import Memory
from ranked_batch.spaces import SpaceType
from ranked_batch.uncertainties.base import Evidence, Score


@dataclass(frozen=True)
class Request:
    """Everything that a strategy or a cold start is given for one ranking."""

    memory: Memory
    labels: Rows
    weights: Floats | None
    chosen: Rows
    candidates: Rows  # The rows to put in order. They are sorted, and never empty.
    estimator: Estimator
    score: Score
    similarity: SpaceType
    alpha: float
    uncertainty: UncertaintyOf | None
    seed: int

    @cached_property
    def labelled(self) -> Rows:
        """The rows that have a label."""
        return np.flatnonzero(has_label(self.labels))

    @property
    def shuffled_candidates(self) -> Rows:
        """The candidates in the seed's order, so that true ties do not follow import order."""
        shuffled = self.memory.shuffled(self.seed)
        return shuffled[np.isin(shuffled, self.candidates, kind="table")]

    def training(self) -> TrainingSet | None:
        """What to fit a model to. None if the uncertainty is given, or no two answers differ."""
        if self.uncertainty is not None:
            return None
        return training_from(self.memory, self.labels, self.weights, self.seed)

    def fit_uncertainty(self, without_model: float) -> UncertaintyOf:
        """The estimator's score; else the caller's own uncertainty; else `without_model`."""
        if training := self.training():
            return Evidence(training, self.estimator, self.similarity).uncertainty(self.score)
        return self.uncertainty or (lambda rows: np.full(len(rows), without_model, np.float64))
