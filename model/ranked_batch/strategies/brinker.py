"""`brinker`: near an SVM's boundary, and unlike the rest of the batch (Cardoso 2012, 4.12).

This is Brinker's batch (2003) in the order in which it is built. Unlike the thesis's method, it
does not mind a row that resembles a labelled one.
"""

from functools import partial

import numpy as np
from sklearn.svm import LinearSVC

from ranked_batch.arrays import Floats, Rows, UncertaintyOf
from ranked_batch.cores import by_blocks
from ranked_batch.process_settings import QUIET_FIT
from ranked_batch.strategies.alpha import fixed
from ranked_batch.strategies.base import Strategy
from ranked_batch.strategies.blend import DistanceAndUncertainty
from ranked_batch.strategies.greedy import TIE, Picks, greedy_picks
from ranked_batch.strategies.request import Request


def picks(request: Request) -> Picks:
    """Yield rows by their closeness to the boundary and their distance from earlier picks."""
    objective = DistanceAndUncertainty(request, _closeness(request))
    return greedy_picks(objective, request.shuffled_candidates, TIE)


def _closeness(request: Request) -> UncertaintyOf:
    """One minus the distance to the nearest class's hyperplane, in margins."""
    training = request.training()
    if training is None:
        return request.fit_uncertainty(without_model=1)
    points = training.points(training.rows)
    questions = list(training.classes.T) if training.is_multi_label else [training.classes]
    with QUIET_FIT:
        # The dual solver draws from one generator that all threads share.
        svms = [LinearSVC(dual=False).fit(points, each, training.weights) for each in questions]
    normals = np.vstack([svm.coef_ for svm in svms]).T
    intercepts = np.concatenate([svm.intercept_ for svm in svms])

    def closeness_of(rows: Rows) -> Floats:
        decisions = training.points(rows) @ normals + intercepts
        return np.asarray(1 - np.abs(decisions).min(axis=1))

    return partial(by_blocks, closeness_of)


# By default, diversity and closeness to the boundary count alike.
STRATEGY = Strategy(picks=picks, uses=("similarity", "alpha"), alpha=fixed(0.5))
