"""The reliability plot: for each estimator, how often it is right against how sure it is."""

from math import ceil
from pathlib import Path

from label_ranker.reports.advice_report import AdviceReport, standing
from label_ranker.reports.plots import COLOURS, GREY, picture, short_label

# The sizes were set by eye.
PANELS_ACROSS, PANEL_SIZE = 3, 3.1  # In inches.
SMALLEST_DOT, FULL_DOT = 4, 700  # In square points: an empty bin, and what all predictions add.


def draw_reliability(report: AdviceReport, path: Path) -> None:
    """Save a picture with a panel for each estimator."""
    advice = report.advice.estimators
    down = ceil(len(advice.reliability) / PANELS_ACROSS)
    with picture(path, PANEL_SIZE * PANELS_ACROSS, PANEL_SIZE * down + 0.6) as figure:
        for place, (name, bins) in enumerate(advice.reliability.items(), start=1):
            colour = COLOURS[0] if name == advice.choice.name else GREY
            remark = standing(name, advice.choice, "macro-F1")
            said, right = 100 * bins.confidence, 100 * bins.accuracy
            sizes = SMALLEST_DOT + FULL_DOT * bins.share
            axes = figure.add_subplot(down, PANELS_ACROSS, place)
            axes.plot([0, 100], [0, 100], "--", color=GREY, linewidth=0.8)
            axes.vlines(said, said, right, color=COLOURS[1], linewidth=0.2 + 3 * bins.share**0.5)
            axes.scatter(said, right, sizes, colour, alpha=0.75, linewidths=0, zorder=3)
            axes.set(xlim=(-3, 110), ylim=(-3, 110))
            axes.set_title(
                f"{name}{remark and f' ({remark})'}\n"
                f"error {bins.weighted_mse:.4f}, accuracy {advice.accuracy[name]:.1%}",
                color=colour,
                size="medium",
            )
        figure.suptitle(
            f"{short_label(report.file_name, 40)}: on the dashed line, "
            "an estimator is right as often as it says"
        )
        figure.supxlabel("confidence, % (a dot's area is its share of predictions)", size="medium")
        figure.supylabel("predictions that were right, %", size="medium")
