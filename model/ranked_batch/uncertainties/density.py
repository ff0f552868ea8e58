"""Information density: entropy times how typical of the pool a row is (Cardoso 2012, 2.14)."""

from ranked_batch.spaces.base import total_distances
from ranked_batch.uncertainties.base import Evidence, Scorer
from ranked_batch.uncertainties.confidence import entropy


def information_density(evidence: Evidence) -> Scorer:
    """Score a row by its entropy times its mean similarity to a sample of the pool."""
    sample = evidence.pool_sample()
    space = evidence.training.memory.space(evidence.similarity)
    return lambda rows, probabilities: (
        entropy(evidence.choice(probabilities))
        * (1 - total_distances(space, rows, sample) / len(sample))
    )
