"""The table and the picture of a savings run."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
from scipy.stats import gmean

from benchmarks.command import markdown
from benchmarks.savings.protocol import SIZES
from label_ranker.reports.plots import draw_curves, picture
from ranked_batch.arrays import Floats
from ranked_batch.simulation.statistics import labels_saved, mean_interval

Curves = Mapping[str, Mapping[str, Floats]]  # By set and method, of shape (seeds, points).


def table_lines(curves: Curves, known: int) -> Iterator[str]:
    """Markdown. The first `known` labels are the same for all methods, so gains leave them out."""
    methods = [method for method in next(iter(curves.values())) if method != "random"]
    random = np.array([by_method["random"] for by_method in curves.values()])
    columns = [["Set", *curves, "Mean", "Lead at 100 labels", "Lead at 600 labels"]]
    for method in methods:
        ours = np.array([by_method[method] for by_method in curves.values()])
        gains = (ours - random)[..., known < SIZES].mean(axis=2)
        savings = [
            labels_saved(SIZES, *pair).factor
            for pair in zip(ours.mean(axis=1), random.mean(axis=1), strict=True)
        ]
        leads = (ours - random).mean(axis=(0, 1))[np.isin(SIZES, [100, 600])]
        cells = [
            *map(_cell, gains, savings, strict=True),
            _cell(gains.mean(axis=0), gmean(savings), digits=2),
        ]
        columns.append([method, *cells, *(f"{lead:+.1f}" for lead in leads)])
    header, *rows = zip(*columns, strict=True)
    return markdown(header, rows)


def _cell(gains: Floats, saving: float, digits: int = 1) -> str:
    gain = mean_interval(gains)
    return f"{gain.mean:+.{digits}f} ± {gain.half_width:.{digits}f}, {saving:.{digits}f}x"


def draw(curves: Curves, path: Path) -> None:
    with picture(path, width=7.5, height=4) as figure:
        axes = figure.subplots()
        shares = {
            method: np.mean([by_method[method] for by_method in curves.values()], axis=0) / 100
            for method in next(iter(curves.values()))
        }
        draw_curves(axes, SIZES, shares)
        axes.set(xlabel="Labels", ylabel=f"Macro-F1 (%), mean of {len(curves)} data sets")
        axes.legend(loc="lower right")
