"""What a score is given, and what it provides."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ranked_batch.arrays import Floats, Rows, UncertaintyOf, sample_rows
from ranked_batch.cores import by_blocks
from ranked_batch.estimators.base import Estimator, Predict, TrainingSet, fit_estimator
from ranked_batch.spaces import SpaceType
from ranked_batch.uncertainties.open_choice import open_choice

POOL_SAMPLE = 1_000

# From row numbers and their probabilities to scores in [0, 1], higher if more useful. Multi-label
# rows may get one for each class, of which the greatest counts.
Scorer = Callable[[Rows, Floats], Floats]
Measure = Callable[[Floats], Floats]  # The same from the probabilities alone.


@dataclass(frozen=True)
class Evidence:
    training: TrainingSet
    estimator: Estimator
    predict: Predict  # The estimator, fitted to the training rows.
    similarity: SpaceType

    def pool_sample(self) -> Rows:
        """Unlabelled rows that stand for all, where the whole pool would cost too much."""
        training = self.training
        unlabelled = np.delete(np.arange(len(training.memory)), training.rows)
        rows = unlabelled if len(unlabelled) else training.rows
        return rows[sample_rows(len(rows), POOL_SAMPLE, training.seed)]

    def choice(self, probabilities: Floats) -> Floats:
        """Probabilities that add up to 1 in each row, as a `Measure` needs them."""
        training = self.training
        return (
            open_choice(probabilities, training.classes)
            if training.is_multi_label
            else probabilities
        )

    def scorer(self, score: "Score") -> Scorer:
        """The score's own, but sure to give one number in [0, 1] for each row."""
        scorer = score(self)

        def scores(rows: Rows, probabilities: Floats) -> Floats:
            found = np.nan_to_num(scorer(rows, probabilities)).clip(0, 1)
            return found if found.ndim == 1 else found.max(axis=1)

        return scores

    def uncertainty(self, score: "Score") -> UncertaintyOf:
        scorer, labelled = self.scorer(score), len(self.training.rows)
        return partial(
            by_blocks, lambda rows: scorer(rows, self.predict(rows)), pairs_per_row=labelled
        )


Score = Callable[[Evidence], Scorer]


def gather_evidence(training: TrainingSet, estimator: Estimator, similarity: SpaceType) -> Evidence:
    return Evidence(training, estimator, fit_estimator(estimator, training), similarity)


def from_probabilities(measure: Measure) -> Score:
    return lambda evidence: lambda rows, probabilities: measure(evidence.choice(probabilities))
