"""Scores in [0, 1] for how unsure a classifier is, from one row of probabilities each."""

from collections.abc import Callable

import numpy as np

from ranked_batch.arrays import Floats

Measure = Callable[[Floats], Floats]


def least_confident(probabilities: Floats) -> Floats:
    """One minus the likeliest class's probability (Cardoso 2012, equation 3.5)."""
    return np.asarray(1 - probabilities.max(axis=1))


def small_margin(probabilities: Floats) -> Floats:
    """One minus the lead of the likeliest class over the next."""
    ordered = np.sort(probabilities, axis=1)
    return 1 - (ordered[:, -1] - ordered[:, -2])
