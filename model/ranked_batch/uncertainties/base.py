"""What a score is given, and what it provides."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ranked_batch.arrays import Floats, Marks, Rows, UncertaintyOf, as_shares, sample_rows
from ranked_batch.cores import by_blocks
from ranked_batch.estimators.base import Estimator, TrainingSet, fit_estimator
from ranked_batch.spaces import SpaceType

POOL_SAMPLE = 1_000  # The unlabelled rows that stand for the pool. Set by judgement, for speed.
LEAST_PROBABILITY = 1e-9  # So that a row never has nothing to choose from.

# From row numbers and their probabilities to scores in [0, 1], higher if more useful. Multi-label
# rows may get one for each class, of which the greatest counts.
Scorer = Callable[[Rows, Floats], Floats]
Measure = Callable[[Floats], Floats]  # The same from the probabilities alone.


class Evidence:
    """What a score may look at: the labelled rows, the estimator and its fit, and a similarity."""

    def __init__(self, training: TrainingSet, estimator: Estimator, similarity: SpaceType) -> None:
        self.training, self.estimator, self.similarity = training, estimator, similarity
        self.predict = fit_estimator(estimator, training)

    def pool_sample(self) -> Rows:
        """Unlabelled rows that stand for all, where the whole pool would cost too much."""
        training = self.training
        unlabelled = np.delete(np.arange(len(training.memory)), training.rows)
        rows = unlabelled if len(unlabelled) else training.rows
        return rows[sample_rows(len(rows), POOL_SAMPLE, training.seed)]

    def choice(self, probabilities: Floats) -> Floats:
        """Probabilities that add up to 1 in each row, as a `Measure` needs them."""
        if not self.training.is_multi_label:
            return probabilities
        return open_choice(probabilities, self.training.classes)

    def scorer(self, score: Score) -> Scorer:
        """Prepare a score, so that it gives exactly one number in [0, 1] for each row."""
        scorer = score(self)

        def scores(rows: Rows, probabilities: Floats) -> Floats:
            found = np.nan_to_num(scorer(rows, probabilities)).clip(0, 1)
            return found if found.ndim == 1 else found.max(axis=1)

        return scores

    def uncertainty(self, score: Score) -> UncertaintyOf:
        """A function from row numbers to this score, which works on all cores."""
        scorer, labelled = self.scorer(score), len(self.training.rows)
        return partial(
            by_blocks, lambda rows: scorer(rows, self.predict(rows)), pairs_per_row=labelled
        )


Score = Callable[[Evidence], Scorer]


def from_probabilities(measure: Measure) -> Score:
    """Make a score of a measure that needs nothing but a row's probabilities."""
    return lambda evidence: lambda rows, probabilities: measure(evidence.choice(probabilities))


def open_choice(probabilities: Floats, marks: Marks) -> Floats:
    """Turn each class's no and yes into the chances of the row's last mark, with "none" last.

    That is the one choice still open in a multi-label row, so single-label measures apply to it.
    Taking each class alone, as yes or no, loses to random order: it dwells on the commonest
    classes' boundaries and never finds the rows for which the model has no class at all.

    Of the classes that the model would mark, all but the least likely count as settled. `marks`
    are the answers so far: an empty answer is only as likely as they show it to be.
    """
    yes = -np.sort(-probabilities[..., 1], axis=1)
    has_settled = yes[:, 1] > 0.5
    yes[:, :-1] *= yes[:, 1:] <= 0.5
    none = (1 - yes).prod(axis=1) * np.where(has_settled, 1, 1 - marks.any(axis=1).mean())
    return as_shares(np.column_stack([yes, none]) + LEAST_PROBABILITY)
