"""Query by committee: where bagged copies of the estimator disagree (Cardoso 2012, 2.2.2)."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.special import rel_entr

from ranked_batch.arrays import Floats, Rows
from ranked_batch.scores.base import Evidence, Scorer
from ranked_batch.scores.confidence import entropy

MEMBERS = 10


def vote_entropy(evidence: Evidence) -> Scorer:
    """Equation 2.6."""
    opinions_on = _committee(evidence)

    def scores(rows: Rows, probabilities: Floats) -> Floats:
        opinions = opinions_on(rows)
        votes = opinions.argmax(axis=2)[..., np.newaxis] == np.arange(opinions.shape[2])
        return entropy(votes.mean(axis=0))

    return scores


def kl_divergence(evidence: Evidence) -> Scorer:
    """Equations 2.7 and 2.8, over their greatest value for this many classes."""
    opinions_on = _committee(evidence)

    def scores(rows: Rows, probabilities: Floats) -> Floats:
        opinions = opinions_on(rows)
        # The mean of tiny probabilities can round to zero, and the divergence to infinity.
        consensus = opinions.mean(axis=0).clip(min=np.finfo(opinions.dtype).tiny)
        divergences = rel_entr(opinions, consensus).sum(axis=2)
        return np.asarray(divergences.mean(axis=0) / np.log(opinions.shape[2]))

    return scores


def _committee(evidence: Evidence) -> Callable[[Rows], Floats]:
    """A function from rows to probabilities of shape (members, rows, classes)."""
    training = evidence.training
    random = np.random.default_rng(training.seed)
    # Drawn within each class, so that every member knows every class.
    by_class = training.rows[np.argsort(training.classes, kind="stable")]
    counts = np.bincount(training.classes)
    ends = counts.cumsum()[training.classes]
    members = [
        evidence.estimator(replace(training, rows=by_class[drawn]))
        for drawn in random.integers(ends - counts[training.classes], ends, (MEMBERS, len(ends)))
    ]
    return lambda rows: np.stack([predict(rows) for predict in members])
