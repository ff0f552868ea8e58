"""How likely each set of classes is before any vote.

Classes are independent, except that the empty set has a weight of its own. Without that, a question
on which people nearly always tick one class would seem to have no answer on a third of its tasks.
"""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import expit, logit

from ranked_batch.arrays import Floats
from ranked_batch.crowd.question import LEAST_PROBABILITY
from ranked_batch.crowd.sets.layout import VoteLayout
from ranked_batch.crowd.votes import Votes

CENTRING_STEPS = 3  # Enough to bring a class's mean chance close to its share.
# The bounds of the factor on the classes' shares. At the lower, 1 set in 40 has a second class.
FACTORS = (0.05, 20)  # Set by judgement, as are the steps.


class Frequencies:
    """How often the votes tick each class, and how often none."""

    def __init__(self, votes: Votes) -> None:
        count = len(votes.tasks) + 1
        self.shares: Floats = (votes.tallies.sum(axis=0, dtype=float) + 0.5) / count
        empty = (np.count_nonzero(np.diff(votes.ticks.indptr)[votes.answers] == 0) + 0.5) / count

        # Weighing the empty set changes every class's share by one factor, which this undoes.
        def misfit(factor: float) -> float:
            return float(abs((1 - np.prod(1 - factor * self.shares)) / factor - (1 - empty)))

        greatest = min(FACTORS[1], (1 - LEAST_PROBABILITY) / self.shares.max())
        chances = self.shares * minimize_scalar(misfit, bounds=(FACTORS[0], greatest)).x
        log_none = np.log1p(-chances).sum()
        self.log_odds = logit(chances).astype(np.float32)
        self.log_empty_weight = float(logit(empty) + np.log(-np.expm1(log_none)) - log_none)
        self.empty = float(empty)
        self.size = float(self.shares.sum() / (1 - empty))  # Of a set that is not empty.

    def with_scores(self, scores: Floats) -> Floats:
        """Log odds under which each class keeps its share of the tasks, however bold the scores."""
        limit, target = -logit(LEAST_PROBABILITY**2), logit(self.shares).astype(np.float32)
        log_odds = scores + self.log_odds
        for _ in range(CENTRING_STEPS):
            chances = expit(log_odds)
            log_none = np.log1p(-chances.clip(max=1 - 1e-6)).sum(axis=1, dtype=float)
            means = np.exp(-log_total(log_none, self.log_empty_weight)) @ chances / len(scores)
            log_odds += target - logit(means.clip(LEAST_PROBABILITY**2, 1 - LEAST_PROBABILITY))
        return np.asarray(log_odds.clip(-limit, limit))


class Prior:
    """The odds of each class on the tasks of a layout, with a model's scores if there are any."""

    def __init__(
        self, layout: VoteLayout, usual: Frequencies, scores: Floats | None = None
    ) -> None:
        log_odds = usual.log_odds[np.newaxis] if scores is None else usual.with_scores(scores)
        self.log_odds = np.broadcast_to(log_odds, (layout.task_count, layout.class_count))
        self.cells = self.log_odds[layout.cell_tasks, layout.cell_classes].astype(float)
        odds = np.exp(log_odds, dtype=float)
        self.usual = usual
        log_none = -np.log1p(odds).sum(axis=1)
        # A set's chance is this times its classes' odds.
        self.log_unit = log_none - log_total(log_none, usual.log_empty_weight)
        self.unticked = Unticked(odds, np.exp(self.cells), layout.sum_cells_by_task)


class Unticked:
    """The classes that were not ticked, taken as so many equally likely ones.

    They have the same sum of odds, and of their squares. That is exact for one likely class, and
    for many alike, and it spares each step of EM a pass over all tasks and classes.
    """

    def __init__(self, odds: Floats, ticked: Floats, summed: Callable[[Floats], Floats]) -> None:
        total, squares = (
            ((odds**power).sum(axis=1) - summed(ticked**power)).clip(min=1e-12) for power in (1, 2)
        )
        self._odds = np.minimum(squares / total, total)
        self._count = total / self._odds

    def log_none(self, overlooked: Floats) -> Floats:
        """The log chance that none is true, given the chance that a true one is `overlooked`."""
        return np.asarray(-self._count * np.log1p(self._odds * overlooked))

    def true_count(self, overlooked: Floats) -> Floats:
        """How many of them are expected to be true."""
        return np.asarray(self._count / (1 + 1 / (self._odds * overlooked + 1e-300)))


def log_total(log_none: Floats, log_empty_weight: float) -> Floats:
    """The sum over all sets once the empty one is weighed, from its chance before."""
    log_some = np.log(-np.expm1(log_none.clip(max=-1e-12)))
    return np.asarray(np.logaddexp(log_some, log_none + log_empty_weight))
