"""Advice as lines for the terminal."""

from collections.abc import Iterator
from textwrap import wrap

from label_ranker.reports.advice_report import AdviceReport, standing
from label_ranker.reports.text import WIDTH, aligned, gain_text
from ranked_batch.advice.estimator_advice import EstimatorAdvice
from ranked_batch.advice.impact import Impact
from ranked_batch.advice.similarity_advice import SimilarityAdvice


def advice_lines(report: AdviceReport) -> Iterator[str]:
    """Give the recommendations first, then the tables behind them."""
    advice = report.advice
    yield from report.recommendations()
    for caveat in report.caveats():
        yield from wrap(f"Note: {caveat}", WIDTH, subsequent_indent="  ")
    for section in (
        _setting(report),
        _estimators(advice.estimators),
        _similarities(advice.similarities),
        _impact(advice.impact),
    ):
        yield ""
        yield from section
    yield ""
    yield "The default strategy takes --estimator too, and needs no similarity. `simulate` compares"
    yield "the two. For the thesis's method, give `rank`, `simulate` or `connect` these options:"
    yield f"  {' '.join(report.options)}"


def _setting(report: AdviceReport) -> Iterator[str]:
    rows, classes = len(report.labelled), len(set(report.labelled))
    text = f"{report.file_name}: {rows:,} labelled rows in {classes:,} classes."
    if len(report.used) < rows:
        kept = len(set(report.used))
        source = f" from the {kept} largest classes" if kept < classes else ""
        text += f" The advice rests on a sample of {len(report.used):,}{source}."
    yield from wrap(text, WIDTH)


def _estimators(advice: EstimatorAdvice) -> Iterator[str]:
    rows = [["Estimator", "Calibration error", "Unweighted", "Accuracy", "Macro-F1", ""]]
    for name, reliability in advice.reliability.items():
        errors = (f"{error:.4f}" for error in (reliability.weighted_mse, reliability.mse))
        scores = (f"{score[name]:.1%}" for score in (advice.accuracy, advice.macro_f1))
        rows.append([name, *errors, *scores, standing(name, advice.choice, "macro-F1")])
    yield from aligned(rows)
    yield "The error is the mean squared gap between confidence and accuracy; less is better."


def _similarities(advice: SimilarityAdvice) -> Iterator[str]:
    rows = [["Similarity", "AP-SNR", "MAP", ""]]
    for name, ratio in advice.ap_snr.items():
        precision = f"{advice.mean_average_precision[name]:.1%}"
        rows.append([name, f"{ratio:.2f}", precision, standing(name, advice.choice, "MAP")])
    yield from aligned(rows)
    yield "MAP is how well a row's own class comes first, and AP-SNR how evenly; more is better."


def _impact(impact: Impact) -> Iterator[str]:
    shares, plan = impact.shares, impact.plan
    yield from aligned(
        [
            ["Factor", "Variation explained", "Gain over random numbers"],
            ["estimator", f"{shares.estimator:.0%}", gain_text(impact.estimator_gain)],
            ["similarity", f"{shares.similarity:.0%}", gain_text(impact.similarity_gain)],
            ["interaction", f"{shares.interaction:.0%}", ""],
            ["error", f"{shares.error:.0%}", ""],
        ]
    )
    yield from wrap(
        "Gains are points of area under the macro-F1 curve, with 95% intervals. Each of "
        f"{plan.splits} splits labels {plan.budget} rows, {plan.batch} at a time. With both, "
        f"ranked-batch gains {gain_text(impact.gain_over_random)} over a random order.",
        WIDTH,
    )
