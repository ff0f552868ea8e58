"""Whether a similarity puts a row's own class first (Cardoso 2012, section 4.4.2)."""

import numpy as np
from scipy.stats import rankdata

from ranked_batch.arrays import Floats, Rows
from ranked_batch.spaces.base import Space

LEAST_DEVIATION = 1e-3  # Keeps the ratio finite when every query does equally well.


def average_precisions(space: Space, truth: Rows) -> Floats:
    """Equation 4.9 for each row as a query among the others; NaN for one alone in its class.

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


def signal_to_noise(precisions: Floats) -> float:
    """AP-SNR (equation 4.11): the queries' mean average precision over its standard deviation."""
    return float(np.nanmean(precisions)) / max(float(np.nanstd(precisions)), LEAST_DEVIATION)
