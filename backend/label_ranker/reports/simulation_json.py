"""A simulation as a JSON document. Scores are shares of 1, and what is undefined is null."""

from dataclasses import asdict
from typing import Any

import numpy as np

from label_ranker.reports.simulation_report import SimulationReport
from ranked_batch.simulation.comparison import Comparison, Part


def simulation_document(report: SimulationReport) -> dict[str, Any]:
    plan = report.simulation.plan
    setting = {name: value for name, value in asdict(plan).items() if isinstance(value, int)}
    return {
        "file": report.file_name,
        "metric": report.metric,
        "verdicts": report.verdicts(),
        "beats_guessing": report.simulation.learnt,
        "labelled_rows": report.labelled_rows,
        "unlabelled_rows": report.unlabelled_rows,
        "classes": dict(zip(report.class_names, report.class_rows.tolist(), strict=True)),
        "setting": {"judge": report.judge, "rows": len(plan.rows), **setting},
        **{metric: _comparison(each) for metric, each in report.comparisons.items()},
        "sizes": plan.sizes.tolist(),
        "curves": {method: _curves(report, method) for method in report.simulation.curves},
    }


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


def _curves(report: SimulationReport, method: str) -> dict[str, Any]:
    curves = report.simulation.curves[method]
    return {
        "accuracy": curves.accuracy.tolist(),
        "macro_f1": curves.macro_f1.tolist(),
        "recall": {
            name: None if np.isnan(recall).any() else recall.tolist()
            for name, recall in zip(report.class_names, report.mean_recall(method), strict=True)
        },
    }
