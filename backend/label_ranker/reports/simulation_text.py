"""A simulation as lines for the terminal."""

from collections.abc import Iterator
from textwrap import wrap

from label_ranker.reports.simulation_report import METRIC_NAMES, SimulationReport
from label_ranker.reports.text import WIDTH, aligned, gain_text, interval_text, p_text
from ranked_batch.simulation.comparison import BASELINE, EARLY, PHASES, WHOLE, Comparison, Part

_LEGEND = (
    "An area is a curve's mean height in percent, and a gain is its lead over random's. ± is the "
    "95% interval, widened because splits share rows. p is from a paired t-test, adjusted for the "
    "number of tests; * marks a clear difference."
)


def simulation_lines(report: SimulationReport) -> Iterator[str]:
    """Give the verdicts first, then the setting and the tables behind them."""
    for verdict in report.verdicts():
        yield from wrap(verdict, WIDTH, subsequent_indent="  ")
    yield ""
    yield from wrap(" ".join(_setting(report)), WIDTH)
    for metric, comparison in report.comparisons.items():
        yield ""
        yield from _areas(METRIC_NAMES[metric], comparison)
    yield ""
    yield from _phases(METRIC_NAMES[report.metric], report.comparison)
    yield ""
    yield from wrap(_LEGEND, WIDTH)


def _setting(report: SimulationReport) -> Iterator[str]:
    plan = report.simulation.plan
    yield f"{report.file_name} has {report.labelled_rows:,} labelled rows."
    if unlabelled := len(report.labels) - report.labelled_rows:
        yield f"Rows left out for having no label: {unlabelled:,}."
    if len(plan.rows) < report.labelled_rows:
        yield f"A random sample of {len(plan.rows):,} is used."
    start = f", the first {plan.start:,} at random" if plan.start else ""
    yield (
        f"Each of {plan.splits} splits draws {plan.test_rows:,} test rows and a pool of "
        f"{plan.pool_rows:,}, and labels {plan.budget:,} of the pool, {plan.batch:,} at a "
        f"time{start}."
    )
    judge = "logistic for text, trees for tables" if report.judge == "auto" else report.judge
    yield f"Judge: {judge}."


def _areas(metric: str, comparison: Comparison) -> Iterator[str]:
    level = next(iter(comparison.savings.values()))
    rows = [[metric, "Area", "Gain", "p", "First 20%", "Gain", "p", f"Labels to {level.level:.1%}"]]
    for method in comparison.parts[WHOLE].areas:
        cells = [method]
        for part in (comparison.parts[WHOLE], comparison.parts[EARLY]):
            cells += [interval_text(part.areas[method]), *_gain(part, method)]
        labels = f"{level.baseline_labels:,}" if method == BASELINE else _saving(comparison, method)
        rows.append([*cells, labels])
    return aligned(rows)


def _saving(comparison: Comparison, method: str) -> str:
    saving = comparison.savings[method]
    if not saving.reached:
        return "not reached"
    # Where curves are flat, noise alone moves the crossing a long way.
    is_noise = comparison.verdict(method) == "unclear"
    return f"{saving.labels:,} ({'unclear' if is_noise else f'{saving.factor:.1f}x'})"


def _phases(metric: str, comparison: Comparison) -> Iterator[str]:
    rows = [[f"{metric} by phase", "Labels", "Leader", "Gain", "p", "Clearly ahead of"]]
    for name in PHASES:
        part = comparison.parts[name]
        labels = f"{part.first_size:,}-{part.last_size:,}"
        beaten = ", ".join(part.beaten) or "none"
        rows.append([name, labels, part.leader, *_gain(part, part.leader), beaten])
    return aligned(rows)


def _gain(part: Part, method: str) -> list[str]:
    if method == BASELINE:
        return ["", ""]
    difference = part.differences[method, BASELINE]
    mark = "" if difference.verdict == "unclear" else "*"
    return [gain_text(difference.gain), p_text(difference.adjusted_p) + mark]
