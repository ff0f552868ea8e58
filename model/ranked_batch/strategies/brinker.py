"""`brinker`: near an SVM's boundary, and unlike the rest of the batch (Cardoso 2012, 4.12).

This is Brinker's batch (2003) in the order in which it is built. Unlike the thesis's method, it
does not mind a row that resembles a labelled one.
"""

import numpy as np
from sklearn.svm import LinearSVC

from ranked_batch.alpha import fixed
from ranked_batch.arrays import Floats, Rows
from ranked_batch.greedy import TIE, Picks, greedy_picks
from ranked_batch.process_settings import QUIET_FIT
from ranked_batch.request import Request
from ranked_batch.scores.base import Scorer
from ranked_batch.strategies.base import Strategy, prepare_similarity
from ranked_batch.strategies.blend import DistanceAndUncertainty


def picks(request: Request) -> Picks:
    nothing_taken = np.ones(len(request.memory), np.float32)
    objective = DistanceAndUncertainty(request, _closeness(request), nothing_taken)
    return greedy_picks(objective, request.shuffled_candidates, TIE)


def _closeness(request: Request) -> Scorer:
    """One minus the distance to the nearest class's hyperplane, in margins."""
    training = request.training()
    if training is None or request.uncertainty is not None:
        return request.fit_uncertainty(without_model=1)
    vectors = training.columns_in_use
    with QUIET_FIT:
        # The dual solver draws from one generator that all threads share.
        svm = LinearSVC(dual=False).fit(vectors[training.rows], training.classes)

    def closeness_of(rows: Rows) -> Floats:
        decisions = vectors[rows] @ svm.coef_.T + svm.intercept_
        return np.asarray(1 - np.abs(decisions).min(axis=1))

    return closeness_of


STRATEGY = Strategy(
    picks=picks, uses=("similarity", "alpha"), prepare=prepare_similarity, alpha=fixed(0.5)
)
