"""Which similarity to use: one that puts a row's own class first (Cardoso 2012, 4.4.2)."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from ranked_batch.advice.contest import Contest, Recommendation, choose
from ranked_batch.arrays import Floats, Rows
from ranked_batch.memory import Memory
from ranked_batch.spaces import SIMILARITIES
from ranked_batch.spaces.base import Space

LEAST_DEVIATION = 1e-3  # Keeps the ratio finite when every query does equally well.
NEGLIGIBLE_RATIO = 0.02  # A smaller lead in AP-SNR is a tie. Set by judgement.


def average_precisions(space: Space, truth: Rows) -> Floats:
    """How early each row finds its own class among the others (4.9); NaN if alone in its class.

    Rows equally far are retrieved together, so a file sorted by class gains nothing from ties.
    """
    rows = np.arange(len(truth))
    distances = space.distances(rows, rows)
    np.fill_diagonal(distances, np.inf)
    is_relevant = (truth[:, np.newaxis] == truth) & (rows[:, np.newaxis] != rows)
    retrieved = rankdata(distances, "max", axis=1)
    found = rankdata(np.where(is_relevant, distances, np.inf), "max", axis=1)
    relevant = is_relevant.sum(axis=1)
    totals = (found / retrieved).sum(axis=1, where=is_relevant)
    return np.asarray(totals / np.where(relevant, relevant, np.nan))


def query_each(memory: Memory, truth: Rows) -> dict[str, Floats]:
    """The rows' average precisions under every named similarity."""
    spaces = {name: memory.space(each) for name, each in SIMILARITIES.items()}
    return {name: average_precisions(space, truth) for name, space in spaces.items()}


def signal_to_noise(precisions: Floats) -> float:
    """AP-SNR (equation 4.11): the queries' mean average precision over its standard deviation."""
    return float(np.nanmean(precisions)) / max(float(np.nanstd(precisions)), LEAST_DEVIATION)


@dataclass(frozen=True)
class SimilarityAdvice:
    """The similarity to use, and the figures of them all, the highest AP-SNR first."""

    choice: Recommendation
    ap_snr: dict[str, float]
    mean_average_precision: dict[str, float]


def advise_similarity(precisions: dict[str, Floats], seed: int) -> SimilarityAdvice:
    """Choose the best AP-SNR among the similarities that find a row's own class well."""
    queries = np.flatnonzero(np.isfinite(next(iter(precisions.values()))))
    by_ratio = Contest(precisions, lambda ap, rows: signal_to_noise(ap[rows]), queries, seed)
    by_mean = Contest(precisions, lambda ap, rows: float(ap[rows].mean()), queries, seed)
    return SimilarityAdvice(
        choice=choose(by_ratio, by_mean, NEGLIGIBLE_RATIO),
        ap_snr={name: by_ratio.scores[name] for name in by_ratio.order},
        mean_average_precision={name: by_mean.scores[name] for name in by_ratio.order},
    )
