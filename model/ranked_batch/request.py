"""The checked arguments of one ranking."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ranked_batch.arrays import Floats, Rows, blocks
from ranked_batch.checks import UNLABELLED
from ranked_batch.estimators.base import Estimator, Training
from ranked_batch.memory import Memory
from ranked_batch.scores.base import Evidence, Score, Scorer
from ranked_batch.spaces import SpaceType

PREDICTION_BLOCK = 4096


@dataclass(frozen=True)
class Request:
    """`candidates` is sorted, and never empty when a strategy or a cold start sees it."""

    memory: Memory
    labels: Rows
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
        shuffled = np.random.default_rng(self.seed).permutation(len(self.memory))
        return shuffled[np.isin(shuffled, self.candidates, kind="table")]

    def training(self) -> Training | None:
        """What there is to learn from, once two classes have been seen."""
        seen, classes = np.unique(self.labels[self.labelled], return_inverse=True)
        return Training(self.memory, self.labelled, classes, self.seed) if len(seen) > 1 else None

    def fit_uncertainty(self, without_model: float) -> Scorer:
        """A function from rows to their uncertainty: the caller's own, or the estimator's score."""
        if self.uncertainty is not None:
            return self.uncertainty.take
        training = self.training()
        if training is None:
            return lambda rows: np.full(len(rows), without_model, np.float64)
        scorer = self.score(Evidence(training, self.estimator, self.similarity))

        def uncertainty_of(rows: Rows) -> Floats:
            scores = np.empty(len(rows))
            for block in blocks(len(rows), PREDICTION_BLOCK):
                scores[block] = scorer(rows[block])
            # scikit-learn's naive Bayes, for one, answers NaN when no column varies.
            return np.where(np.isnan(scores), without_model, scores).clip(0, 1)

        return uncertainty_of
