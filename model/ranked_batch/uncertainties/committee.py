"""Query by committee: where bagged copies of the estimator disagree (Cardoso 2012, 2.2.2)."""

from dataclasses import replace
from functools import partial

import numpy as np
from scipy.special import rel_entr

from ranked_batch.arrays import Floats
from ranked_batch.uncertainties.base import Evidence, Measure, Scorer
from ranked_batch.uncertainties.confidence import entropy

MEMBERS = 10  # The models in a committee. Each costs a fit; set by judgement.


def _vote_entropy(opinions: Floats) -> Floats:
    """How evenly the members' votes are split (equation 2.6)."""
    votes = opinions.argmax(axis=-1)[..., np.newaxis] == np.arange(opinions.shape[-1])
    return entropy(votes.mean(axis=0))


def _kl_divergence(opinions: Floats) -> Floats:
    """How far the members stray from their mean (equations 2.7 and 2.8), from 0 to 1."""
    # The mean of tiny probabilities can round to zero, and the divergence to infinity.
    consensus = opinions.mean(axis=0).clip(min=np.finfo(opinions.dtype).tiny)
    divergences = rel_entr(opinions, consensus).sum(axis=-1)
    return np.asarray(divergences.mean(axis=0) / np.log(opinions.shape[-1]))


def _by_committee(disagreement: Measure, evidence: Evidence) -> Scorer:
    """Fit the members, and score rows by the `disagreement` of their stacked probabilities."""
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
    return lambda rows, _: disagreement(np.stack([predict(rows) for predict in members]))


vote_entropy = partial(_by_committee, _vote_entropy)
kl_divergence = partial(_by_committee, _kl_divergence)
