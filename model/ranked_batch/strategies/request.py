"""The checked arguments of one ranking."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ranked_batch.arrays import Floats, Rows, UncertaintyOf
from ranked_batch.checks import has_label
from ranked_batch.estimators.base import Estimator, TrainingSet, training_from
from ranked_batch.memory import Memory
from ranked_batch.spaces import SpaceType
from ranked_batch.uncertainties.base import Evidence, Score, gather_evidence


@dataclass(frozen=True)
class Request:
    """`candidates` is sorted, and never empty when a strategy or a cold start sees it."""

    memory: Memory
    labels: Rows
    weights: Floats | None
    chosen: Rows
    candidates: Rows
    estimator: Estimator
    score: Score
    similarity: SpaceType
    alpha: float
    uncertainty: UncertaintyOf | None
    seed: int

    @cached_property
    def labelled(self) -> Rows:
        return np.flatnonzero(has_label(self.labels))

    @property
    def shuffled_candidates(self) -> Rows:
        """In the seed's order for this pool, so that true ties do not follow import order."""
        shuffled = self.memory.shuffled(self.seed)
        return shuffled[np.isin(shuffled, self.candidates, kind="table")]

    def training(self) -> TrainingSet | None:
        """What there is to learn from, once two different answers have been seen."""
        return training_from(self.memory, self.labels, self.weights, self.seed)

    def fit_uncertainty(self, without_model: float) -> UncertaintyOf:
        """The caller's own uncertainty, or the estimator's score."""
        if self.uncertainty is not None:
            return self.uncertainty
        training = self.training()
        if training is None:
            return lambda rows: np.full(len(rows), without_model, np.float64)
        return self.evidence(training).uncertainty(self.score)

    def evidence(self, training: TrainingSet) -> Evidence:
        return gather_evidence(training, self.estimator, self.similarity)
