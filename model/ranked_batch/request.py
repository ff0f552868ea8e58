"""The checked arguments of one ranking."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from ranked_batch.arrays import Floats, Rows
from ranked_batch.checks import UNLABELLED
from ranked_batch.cores import by_blocks
from ranked_batch.estimators.base import Estimator, Predict, Training, fit_estimator, training_from
from ranked_batch.memory import Memory
from ranked_batch.scores.base import Evidence, Score, Scorer
from ranked_batch.spaces import SpaceType

UncertaintyOf = Callable[[Rows], Floats]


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
    uncertainty: Floats | None
    seed: int

    @cached_property
    def labelled(self) -> Rows:
        return np.flatnonzero(self.labels != UNLABELLED)

    @property
    def shuffled_candidates(self) -> Rows:
        """In the seed's order for this pool, so that true ties do not follow import order."""
        shuffled = self.memory.shuffled(self.seed)
        return shuffled[np.isin(shuffled, self.candidates, kind="table")]

    def training(self) -> Training | None:
        """What there is to learn from, once two classes have been seen."""
        return training_from(self.memory, self.labels, self.weights, self.seed)

    def fit_uncertainty(self, without_model: float) -> UncertaintyOf:
        """The caller's own uncertainty, or the estimator's score."""
        if self.uncertainty is not None:
            return self.uncertainty.take
        training = self.training()
        if training is None:
            return lambda rows: np.full(len(rows), without_model, np.float64)
        predict, scorer = self.fit(training)
        return partial(
            by_blocks, lambda rows: scorer(rows, predict(rows)), pairs_per_row=len(training.rows)
        )

    def fit(self, training: Training) -> tuple[Predict, Scorer]:
        predict = fit_estimator(self.estimator, training)
        scorer = self.score(Evidence(training, self.estimator, predict, self.similarity))
        return predict, lambda rows, probabilities: np.nan_to_num(scorer(rows, probabilities)).clip(
            0, 1
        )
