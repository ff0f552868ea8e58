"""How unsure a classifier is, from probabilities on the last axis (Cardoso 2012, section 2.2.1).

None subtracts from 1: naive Bayes is so sure of most rows that rounding would tie them at 0.
"""

import numpy as np
from scipy.special import entr

from ranked_batch.arrays import Floats


def least_confident(probabilities: Floats) -> Floats:
    """One minus the likeliest class's probability (equations 2.3 and 3.5)."""
    return np.asarray(_all_but_likeliest(probabilities).sum(axis=-1))


def small_margin(probabilities: Floats) -> Floats:
    """One minus the lead of the likeliest class over the next (equation 2.4)."""
    others = _all_but_likeliest(probabilities)
    return np.asarray(others.sum(axis=-1) + others.max(axis=-1))


def entropy(probabilities: Floats) -> Floats:
    """The entropy (equation 2.5), over its greatest value for this many classes."""
    return np.asarray(entr(probabilities).sum(axis=-1) / np.log(probabilities.shape[-1]))


def _all_but_likeliest(probabilities: Floats) -> Floats:
    others = probabilities.copy()
    np.put_along_axis(others, others.argmax(axis=-1, keepdims=True), 0, axis=-1)
    return others
