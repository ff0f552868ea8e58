"""Query by committee: where bagged copies of the estimator disagree (Cardoso 2012, 2.2.2)."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.special import rel_entr

from ranked_batch.arrays import Floats, Rows
from ranked_batch.uncertainties.base import Evidence, Scorer
from ranked_batch.uncertainties.confidence import entropy

MEMBERS = 10


def vote_entropy(evidence: Evidence) -> Scorer:
    """Equation 2.6."""
    opinions_on = _committee(evidence)

    def scores(rows: Rows, probabilities: Floats) -> Floats:
        opinions = opinions_on(rows)
        votes = opinions.argmax(axis=-1)[..., np.newaxis] == np.arange(opinions.shape[-1])
        return entropy(votes.mean(axis=0))

    return scores


def kl_divergence(evidence: Evidence) -> Scorer:
    """Equations 2.7 and 2.8, over their greatest value for this many classes."""
    opinions_on = _committee(evidence)

    def scores(rows: Rows, probabilities: Floats) -> Floats:
        opinions = opinions_on(rows)
        # The mean of tiny probabilities can round to zero, and the divergence to infinity.
        consensus = opinions.mean(axis=0).clip(min=np.finfo(opinions.dtype).tiny)
        divergences = rel_entr(opinions, consensus).sum(axis=-1)
        return np.asarray(divergences.mean(axis=0) / np.log(opinions.shape[-1]))

    return scores


def _committee(evidence: Evidence) -> Callable[[Rows], Floats]:
    """A function from rows to each member's probabilities, stacked."""
    training = evidence.training
    random = np.random.default_rng(training.seed)
    if training.is_multi_label:
        count = len(training.rows)
        samples = [
            replace(training, rows=training.rows[drawn], classes=training.classes[drawn])
            for drawn in random.integers(count, size=(MEMBERS, count))
        ]
    else:
        # Drawn within each class, so that every member knows every class.
        by_class = training.rows[np.argsort(training.classes, kind="stable")]
        counts = np.bincount(training.classes)
        ends = counts.cumsum()[training.classes]
        draws = random.integers(ends - counts[training.classes], ends, (MEMBERS, len(ends)))
        samples = [replace(training, rows=by_class[drawn]) for drawn in draws]
    members = [evidence.estimator(sample) for sample in samples]
    return lambda rows: np.stack([predict(rows) for predict in members])
