"""A simulation as one picture: the overall curves, and each class's recall below them."""

from math import ceil
from pathlib import Path

import numpy as np
from matplotlib.figure import SubFigure

from label_ranker.reports.plots import draw_curves, picture, short_label
from label_ranker.reports.simulation_report import METRIC_NAMES, SimulationReport
from ranked_batch.arrays import Rows
from ranked_batch.simulation.comparison import BASELINE

# The layout was set by eye. Sizes are in inches.
MOST_PANELS, PANELS_ACROSS, MOST_CLASSES = 12, 4, 120
WIDTH, OVERALL_HEIGHT = 11, 4
PANEL_HEIGHT, STRIPE_HEIGHT, MARGIN_HEIGHT = 1.9, 0.135, 1.3


def draw_simulation(report: SimulationReport, path: Path) -> None:
    """Save the picture. Each class gets a panel, or a stripe if there are many."""
    shown = np.argsort(-report.class_rows, kind="stable")[:MOST_CLASSES]
    if len(shown) <= MOST_PANELS:
        draw_recall, height = _panels, PANEL_HEIGHT * ceil(len(shown) / PANELS_ACROSS) + 0.5
    else:
        draw_recall, height = _stripes, STRIPE_HEIGHT * len(shown) + MARGIN_HEIGHT
    with picture(path, WIDTH, OVERALL_HEIGHT + height) as figure:
        grid = figure.add_gridspec(2, height_ratios=[OVERALL_HEIGHT, height])
        top, bottom = figure.add_subfigure(grid[0]), figure.add_subfigure(grid[1])
        _overall(top, report)
        draw_recall(bottom, report, shown)
        classes = len(report.class_names)
        which = "class" if len(shown) == classes else f"of the {len(shown)} largest classes"
        bottom.suptitle(f"Recall of each {which}, % (rows in brackets)")


def _overall(figure: SubFigure, report: SimulationReport) -> None:
    plan, curves = report.simulation.plan, report.simulation.curves
    figure.suptitle(
        f"{short_label(report.file_name, 60)}: means of {plan.splits} splits, with 95% intervals"
    )
    for axes, (metric, name) in zip(figure.subplots(1, 2), METRIC_NAMES.items(), strict=True):
        scores = {method: getattr(each, metric) for method, each in curves.items()}
        draw_curves(axes, plan.sizes, scores, overlap=plan.overlap)
        axes.set(xlabel="labels", ylabel=f"{name}, %")
    axes.legend(loc="lower right")


def _panels(figure: SubFigure, report: SimulationReport, shown: Rows) -> None:
    plan, curves = report.simulation.plan, report.simulation.curves
    across = min(len(shown), PANELS_ACROSS)
    for place, number in enumerate(shown, start=1):
        axes = figure.add_subplot(ceil(len(shown) / across), across, place)
        axes.set(title=_class_label(report, number, 22), ylim=(-2, 102))
        is_tested = np.isfinite(curves[BASELINE].recall[:, 0, number])
        if is_tested.any():
            recall = {name: each.recall[is_tested, :, number] for name, each in curves.items()}
            draw_curves(axes, plan.sizes, recall, overlap=plan.overlap)
        else:
            axes.text(0.5, 50, "never among the test rows", ha="center")
            axes.set_axis_off()
    figure.supxlabel("labels", size="medium")


def _stripes(figure: SubFigure, report: SimulationReport, shown: Rows) -> None:
    """Draw a stripe for each class, coloured by its recall or by its gain."""
    baseline = 100 * report.mean_recall(BASELINE)[shown]
    gains = {
        method: 100 * report.mean_recall(method)[shown] - baseline
        for method in report.comparison.savings
    }
    reach = max(1, np.nanmax(np.abs(list(gains.values()))))
    first, *others = figure.subplots(1, 1 + len(gains))
    sizes, places = report.simulation.plan.sizes, np.arange(len(shown))
    level = first.pcolormesh(sizes, places, baseline, cmap="viridis", vmin=0, vmax=100)
    first.set_title(BASELINE)
    first.set_yticks(places, [_class_label(report, number, 36) for number in shown], size=7.5)
    for axes, (method, gain) in zip(others, gains.items(), strict=True):
        lead = axes.pcolormesh(sizes, places, gain, cmap="RdBu", vmin=-reach, vmax=reach)
        axes.set(title=f"{method}\nminus {BASELINE}", yticks=[])
    for mesh, group in ((level, [first]), (lead, others)):
        for axes in group:
            axes.set(xlabel="labels", ylim=(len(shown) - 0.5, -0.5), facecolor="lightgrey")
        figure.colorbar(mesh, ax=group, shrink=min(1, 20 / len(shown)), anchor=(0, 1))


def _class_label(report: SimulationReport, number: int, longest: int) -> str:
    return f"{short_label(report.class_names[number], longest)} ({report.class_rows[number]:,})"
