"""The model's accuracy on the unlabelled pool, from its guesses at the random tasks.

Earlier guesses are those of weaker models, so their plain mean would be too low. Over the latest
stretch, the log odds of a right guess are taken to rise in a line with the log of the labels.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_expit, logit
from scipy.stats import norm

FEWEST_TRIALS = 5  # The random tasks that an estimate needs. Set by judgement, as is the next.
STRETCH = 6  # An estimate uses the guesses since the model had a sixth of its labels.
ACCURACIES = np.sin(np.linspace(0, np.pi / 2, 202)[1:-1]) ** 2  # Jeffreys's prior is even on these.
SLOPES = np.linspace(-0.5, 3, 15)  # The rates of learning that are considered.
SLOPE_PRIOR = norm.pdf(SLOPES, 0.7, 0.8)  # Chosen on the sets of benchmarks/stopping.py.
QUANTILES = (0.5, 0.025, 0.975)  # The estimate, and the ends of its 95% interval.


class Estimate(NamedTuple):
    """An accuracy after so many `labels`, its 95% interval, and the random `tasks` behind it."""

    labels: int
    accuracy: float
    low: float
    high: float
    tasks: int


class Drift(NamedTuple):
    """How far the pool is from the one that the random tasks were drawn from.

    Both are shares of its present size: the rows that came since, and those that were taken out.
    """

    added: float = 0.0
    removed: float = 0.0

    def widened(self, estimate: Estimate) -> Estimate:
        """Widen an interval to hold whatever the model would say of the rows that came or went."""
        kept = 1 - min(self.added, 1)
        low = kept * max(estimate.low - (1 - estimate.low) * self.removed, 0)
        high = estimate.high + kept * min(estimate.high * self.removed, 1 - estimate.high)
        return estimate._replace(low=low, high=min(high + (1 - kept) * (1 - estimate.high), 1))


def estimate_accuracy(trained_on: ArrayLike, is_right: ArrayLike, labels: int) -> Estimate | None:
    """Estimate the accuracy after `labels` labels from the trials until then; None if too few."""
    sizes, right = np.asarray(trained_on), np.asarray(is_right, bool)
    is_used = (sizes * STRETCH >= labels) & (sizes <= labels)
    if is_used.sum() < FEWEST_TRIALS:
        return None
    sizes, groups = np.unique(sizes[is_used], return_inverse=True)
    hits, misses = (np.bincount(groups, outcome[is_used]) for outcome in (right, ~right))
    log_odds = logit(ACCURACIES)[:, None, None] + SLOPES[:, None] * np.log(sizes / labels)
    fit = log_expit(log_odds) @ hits + log_expit(-log_odds) @ misses
    below = (np.exp(fit - fit.max()) @ SLOPE_PRIOR).cumsum()
    places = np.searchsorted(below, np.multiply(QUANTILES, below[-1]))
    accuracy, low, high = ACCURACIES[places].tolist()
    # A run without a miss, or without a hit, cannot rule out the very end of the scale.
    low, high = (low if hits.any() else 0.0), (high if misses.any() else 1.0)
    return Estimate(labels, accuracy, low, high, int(is_used.sum()))
