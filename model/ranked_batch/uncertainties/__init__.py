"""Measures of uncertainty, the option `score`. A new one is one file and one entry here."""

from ranked_batch.uncertainties import committee, confidence, density, expected_error, variance
from ranked_batch.uncertainties.base import Score, from_probabilities

SCORES: dict[str, Score] = {
    "least-confident": from_probabilities(confidence.least_confident),
    "margin": from_probabilities(confidence.small_margin),
    "entropy": from_probabilities(confidence.entropy),
    "vote-entropy": committee.vote_entropy,
    "kl-divergence": committee.kl_divergence,
    "information-density": density.information_density,
    "expected-error": expected_error.expected_error,
    "expected-log-loss": expected_error.expected_log_loss,
    "variance-reduction": variance.variance_reduction,
}
