"""What `simulate` found for a user's file, in plain words and as JSON."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ranked_batch.arrays import Floats, Rows
from ranked_batch.checks import UNLABELLED
from ranked_batch.simulation.comparison import Comparison, Part
from ranked_batch.simulation.run import METRICS, Simulation

METRIC_NAMES = {"macro_f1": "macro-F1", "accuracy": "accuracy"}


@dataclass(frozen=True)
class SimulationReport:
    """A file's simulation. `labels` has each row's index in `names`, or -1 if it has no label."""

    file_name: str
    labels: Rows
    names: list[str]
    judge: str
    metric: str
    simulation: Simulation

    @cached_property
    def comparisons(self) -> dict[str, Comparison]:
        """How the strategies compare, by each metric."""
        return {metric: self.simulation.compare(metric) for metric in METRICS}

    @property
    def comparison(self) -> Comparison:
        """How they compare by the metric that the verdicts go by."""
        return self.comparisons[self.metric]

    @property
    def labelled_rows(self) -> int:
        """How many rows of the file have a label."""
        return int((self.labels != UNLABELLED).sum())

    @property
    def class_names(self) -> list[str]:
        """The names of the classes that took part."""
        return [self.names[number] for number in self.simulation.classes]

    @property
    def class_rows(self) -> Rows:
        """How many rows of the file each of those classes has."""
        return np.bincount(self.labels[self.labels != UNLABELLED])[self.simulation.classes]

    def mean_recall(self, method: str) -> Floats:
        """Average recall over the splits, as (classes, points). NaN if no split tests a class."""
        recall = np.ma.masked_invalid(self.simulation.curves[method].recall)
        return np.asarray(recall.mean(axis=0).filled(np.nan).T)

    def verdicts(self) -> list[str]:
        """Give a sentence for each strategy, the best first."""
        if not self.simulation.learnt:
            return [
                f"No answer: with {self.simulation.plan.budget:,} labels the judge is not clearly "
                "better than guessing, in any order. Check the label and feature columns, or try "
                "more rows, more --splits, a larger --budget or another --judge."
            ]
        gains = {name: self.comparison.against_baseline(name) for name in self.comparison.savings}
        return [self._verdict(name) for name in sorted(gains, key=lambda n: -gains[n].gain.mean)]

    def document(self) -> dict[str, Any]:
        """Give it all as JSON data. Scores are shares of 1, and what is undefined is None."""
        plan = self.simulation.plan
        setting = {name: value for name, value in asdict(plan).items() if isinstance(value, int)}
        return {
            "file": self.file_name,
            "metric": self.metric,
            "verdicts": self.verdicts(),
            "beats_guessing": self.simulation.learnt,
            "labelled_rows": self.labelled_rows,
            "unlabelled_rows": len(self.labels) - self.labelled_rows,
            "classes": dict(zip(self.class_names, self.class_rows.tolist(), strict=True)),
            "setting": {"judge": self.judge, "rows": len(plan.rows), **setting},
            **{metric: _comparison(each) for metric, each in self.comparisons.items()},
            "sizes": plan.sizes.tolist(),
            "curves": {method: self._curves(method) for method in self.simulation.curves},
        }

    def _curves(self, method: str) -> dict[str, Any]:
        curves = self.simulation.curves[method]
        return {
            "accuracy": curves.accuracy.tolist(),
            "macro_f1": curves.macro_f1.tolist(),
            "recall": {
                name: None if np.isnan(recall).any() else recall.tolist()
                for name, recall in zip(self.class_names, self.mean_recall(method), strict=True)
            },
        }

    def _verdict(self, method: str) -> str:
        metric = METRIC_NAMES[self.metric]
        difference = self.comparison.against_baseline(method)
        saving = self.comparison.savings[method]
        side = "below" if difference.gain.mean < 0 else "above"
        points = 100 * abs(difference.gain.mean)
        gain = f"over the run its {metric} is {points:.1f} points {side} random's"
        if difference.verdict == "unclear":
            low, high = 100 * difference.gain.low, 100 * difference.gain.high
            among = "" if low <= 0 <= high else f" among {len(self.comparison.savings)} strategies"
            return (
                f"{method} makes no clear difference: {gain} (95% interval {low:+.1f} to "
                f"{high:+.1f}), which could be luck{among}."
            )
        if difference.verdict == "worse":
            return f"{method} does harm: {gain}."
        level = f"random's final {metric} of {saving.level:.1%}"
        if saving.labels >= saving.baseline_labels:
            return f"{method} helps on the way: {gain}, but it is no sooner at {level}."
        return (
            f"{method} helps: it reaches {level} with {saving.baseline_labels - saving.labels:,} "
            f"fewer labels ({saving.labels:,} instead of {saving.baseline_labels:,}), and {gain}."
        )


def _comparison(comparison: Comparison) -> dict[str, Any]:
    return {
        "savings": {
            method: {**saving._asdict(), "factor": saving.factor}
            for method, saving in comparison.savings.items()
        },
        "parts": {name: _part(part) for name, part in comparison.parts.items()},
    }


def _part(part: Part) -> dict[str, Any]:
    tests: dict[str, dict[str, Any]] = {method: {} for method in part.areas}
    for (first, second), difference in part.differences.items():
        tests[first][second] = {**asdict(difference), "gain": difference.gain._asdict()}
    return {
        "labels": [part.first_size, part.last_size],
        "leader": part.leader,
        "clearly_ahead_of": part.beaten,
        "areas": {method: interval._asdict() for method, interval in part.areas.items()},
        "tests": tests,
    }
