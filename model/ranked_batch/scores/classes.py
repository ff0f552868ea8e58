"""One uncertainty for a multi-label row, from the uncertainty about each of its classes."""

import numpy as np

from ranked_batch.arrays import Floats


def over_classes(scores: Floats) -> Floats:
    return np.asarray(scores.max(axis=1))
