"""Sums up learning curves, and tells a difference from noise."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from ranked_batch.arrays import Floats

CONFIDENCE = 0.95  # Of every interval, by convention.
LEVEL = 1 - CONFIDENCE  # A p-value below this is significant.
ROUNDING = 1e-12  # A mean difference this small is left over from arithmetic.


class Interval(NamedTuple):
    """A mean, and its 95% confidence interval."""

    mean: float
    low: float
    high: float

    @property
    def half_width(self) -> float:
        """How far the interval reaches to either side of the mean."""
        return (self.high - self.low) / 2


class Saving(NamedTuple):
    """The labels that the baseline and a method need to reach the baseline's final level."""

    level: float
    baseline_labels: int
    labels: int  # The whole budget if the level is never reached.
    reached: bool

    @property
    def factor(self) -> float:
        """How many times more labels the baseline needs than the method."""
        return self.baseline_labels / self.labels


def area(sizes: ArrayLike, curves: ArrayLike, start: float = 0, stop: float = 1) -> Floats:
    """The area under each curve (Cardoso 2012, algorithm 8) over its width: its mean height.

    `curves` has shape (..., points), measured at the rising label counts `sizes`. `start` and
    `stop` are shares of the last size: `stop=0.2` is the thesis's AUC@20. A part begins no earlier
    than the first point, and one that ends before it has that point's height.
    """
    x = np.asarray(sizes, float)
    low, high = np.clip([start * x[-1], stop * x[-1]], x[0], x[-1])
    grid = np.concatenate([[low], x[(low < x) & (x < high)], [high]])
    heights = np.apply_along_axis(lambda y: np.interp(grid, x, y), -1, np.asarray(curves, float))
    return np.asarray(np.trapezoid(heights, grid) / (high - low) if high > low else heights[..., 0])


def mean_interval(samples: ArrayLike, *, overlap: float = 0) -> Interval:
    """The mean of one value a split, with Student's 95% interval; unbounded for one split.

    Splits of one file share rows, so they agree more than fresh data would. `overlap`, the test
    rows over all the other rows, allows for that (Nadeau and Bengio's corrected resampled t).
    With 0, the interval covers only the luck of the splits, as in the thesis.
    """
    values = np.asarray(samples, float)
    mean = float(values.mean())
    if len(values) < 2:
        return Interval(mean, -np.inf, np.inf)
    reach = float(stats.t.ppf(1 - LEVEL / 2, len(values) - 1)) * _error(values, overlap)
    return Interval(mean, mean - reach, mean + reach)


def paired_test(first: ArrayLike, second: ArrayLike, *, overlap: float = 0) -> float:
    """The two-sided p-value of Student's paired test; 1 for identical samples or one split."""
    differences = np.asarray(first, float) - np.asarray(second, float)
    distance = abs(differences.mean())
    if len(differences) < 2 or distance < ROUNDING:
        return 1.0
    error = _error(differences, overlap)
    return float(2 * stats.t.sf(distance / error, len(differences) - 1)) if error else 0.0


def holm(p_values: ArrayLike) -> Floats:
    """Holm's adjustment: the chance of any false finding among these tests is at most the level."""
    values = np.asarray(p_values, float)
    order = np.argsort(values)
    adjusted = np.empty_like(values)
    adjusted[order] = np.maximum.accumulate(values[order] * np.arange(len(values), 0, -1))
    return adjusted.clip(max=1)


def labels_saved(sizes: ArrayLike, curve: ArrayLike, baseline: ArrayLike) -> Saving:
    """Compare two mean curves. The baseline's final level is the mean of its last two points."""
    labels, heights, base = np.asarray(sizes), np.asarray(curve), np.asarray(baseline)
    level = float(base[-2:].mean())
    there, base_there = heights >= level - ROUNDING, base >= level - ROUNDING
    needed = labels[there.argmax() if there.any() else -1]
    return Saving(level, int(labels[base_there.argmax()]), int(needed), bool(there.any()))


def _error(values: Floats, overlap: float) -> float:
    return float(np.sqrt(values.var(ddof=1) * (1 / len(values) + overlap)))
