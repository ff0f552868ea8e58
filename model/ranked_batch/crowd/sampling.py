"""Tells a fair sample of ground truth from a list of corrections."""

from typing import Any

import numpy as np
from scipy.special import betainc, betaln

# In a fair sample, workers' accuracies spread as Beta(3, 1): most are good, and a few are not.
USUAL_ACCURACY = (3, 1)  # Set by judgement.
# Where someone went looking for mistakes, every worker seems right on the same share of tasks,
# and that is at most this. It is above the half that `likely_wrong` aims at, to leave a margin.
MOST_RIGHT_IF_PICKED = 0.65


def looks_picked(right: Any, wrong: Any) -> bool:
    """Whether tasks were more likely picked for being wrong than at random.

    `right` and `wrong` count each worker's votes on them. One bad worker among good ones is what a
    fair sample can show. That all are bad is what picking does.
    """
    good, bad = USUAL_ACCURACY
    if_fair = (betaln(right + good, wrong + bad) - betaln(good, bad)).sum()
    totals = right.sum() + 1, wrong.sum() + 1
    within = betainc(*totals, MOST_RIGHT_IF_PICKED) / MOST_RIGHT_IF_PICKED
    return bool(within > 0 and betaln(*totals) + np.log(within) > if_fair)
