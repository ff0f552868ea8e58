"""Which similarity to use: the best AP-SNR of those that find a row's own class well."""

from dataclasses import dataclass

import numpy as np

from ranked_batch.advice.average_precision import signal_to_noise
from ranked_batch.advice.contest import Contest, Recommendation, choose
from ranked_batch.arrays import Floats

NEGLIGIBLE_RATIO = 0.02


@dataclass(frozen=True)
class SimilarityAdvice:
    """The dictionaries hold every similarity, the highest AP-SNR first."""

    choice: Recommendation
    ap_snr: dict[str, float]
    mean_average_precision: dict[str, float]


def advise_similarity(precisions: dict[str, Floats], seed: int) -> SimilarityAdvice:
    queries = np.flatnonzero(np.isfinite(next(iter(precisions.values()))))
    by_ratio = Contest.hold(precisions, lambda ap, rows: signal_to_noise(ap[rows]), queries, seed)
    by_mean = Contest.hold(precisions, lambda ap, rows: float(ap[rows].mean()), queries, seed)
    return SimilarityAdvice(
        choice=choose(by_ratio, by_mean, NEGLIGIBLE_RATIO),
        ap_snr={name: by_ratio.scores[name] for name in by_ratio.order},
        mean_average_precision={name: by_mean.scores[name] for name in by_ratio.order},
    )
