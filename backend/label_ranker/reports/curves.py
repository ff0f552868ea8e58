"""Draws learning curves."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes

from label_ranker.reports.plots import COLOURS, GREY
from ranked_batch.arrays import Floats, Rows
from ranked_batch.simulation.comparison import BASELINE
from ranked_batch.simulation.statistics import mean_interval


def draw_curves(
    axes: Axes, sizes: Rows, curves: Mapping[str, Floats], *, overlap: float = 0
) -> None:
    """Each method's mean over its splits in percent, with a band for the 95% interval."""
    colours = cycle(COLOURS)
    for name, scores in curves.items():
        colour, line = (GREY, "--") if name == BASELINE else (next(colours), "-")
        intervals = np.array([mean_interval(point, overlap=overlap) for point in scores.T])
        mean, low, high = 100 * intervals.clip(0, 1).T
        axes.plot(sizes, mean, line, color=colour, label=name)
        axes.fill_between(sizes, low, high, color=colour, alpha=0.3 / len(curves), linewidth=0)
    axes.set_xlim(0, sizes[-1])
    axes.locator_params(axis="x", integer=True)
    axes.grid(alpha=0.25)
