"""What all pictures share: the look, the saving, users' text and learning curves."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from label_ranker.errors import Problem
from label_ranker.reports.text import printable
from ranked_batch.arrays import Floats, Rows
from ranked_batch.simulation.comparison import BASELINE
from ranked_batch.simulation.statistics import mean_interval

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
GREY = "#555555"
DOTS_PER_INCH = 100


@contextmanager
def picture(path: Path, width: float, height: float) -> Iterator[Figure]:
    """Yield a figure of this many inches, and then save it in the format of the path's ending."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        # The user's own matplotlibrc may ask for LaTeX, which would run class names as code.
        matplotlib.rcdefaults()
        matplotlib.rc("text", parse_math=False)
        matplotlib.rc("svg", fonttype="none")  # The viewer's fonts know more scripts than ours.
        matplotlib.rc("font", size=9)
        matplotlib.rc("axes.spines", top=False, right=False)
        matplotlib.rc("legend", frameon=False)
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure = Figure(figsize=(width, height), layout="constrained")
        yield figure
        try:
            figure.savefig(path, dpi=DOTS_PER_INCH)
        except OSError as error:
            raise Problem(f"Cannot write {path}: {error.strerror}.") from None


def short_label(text: str, longest: int = 32) -> str:
    """Make text fit a label. Long names lose their middle, as they often differ at the end."""
    line = printable(text)
    half = longest // 2
    return line if len(line) <= longest else f"{line[: half - 1]}…{line[-half:]}"


def draw_curves(
    axes: Axes, sizes: Rows, curves: Mapping[str, Floats], *, overlap: float = 0
) -> None:
    """Draw each method's mean over its splits in percent, with a band for the 95% interval."""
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
