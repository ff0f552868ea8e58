"""Prometheus figures. They come from the store, so that they cover the worker and its restarts."""

import time
from collections.abc import Callable, Iterator

from prometheus_client import Metric
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, SummaryMetricFamily

from label_ranker.status import Status, project_status
from label_ranker.store import Store

_PREFIX = "label_ranker_"
_GAUGES: dict[str, tuple[str, Callable[[Status], float | None]]] = {
    "order_live": ("1 while Label Studio serves our order.", lambda s: s.state == "live"),
    "failing": ("1 while the last job's error stands.", lambda s: s.error is not None),
    "open_tasks": ("Tasks that are not finished.", lambda s: s.open_tasks),
    "ranked_tasks": ("Open tasks that have a place in the order.", lambda s: s.ranked_tasks),
    "labelled_tasks": ("Tasks that have a label.", lambda s: s.labelled_tasks),
    "pending_writes": ("Places that Label Studio does not have yet.", lambda s: s.pending_writes),
    "accuracy": (
        "The model's estimated accuracy on the unlabelled tasks.",
        lambda s: s.learning.accuracy.accuracy if s.learning.accuracy else None,
    ),
}


class Metrics:
    def __init__(self, store: Store) -> None:
        self._store = store

    def collect(self) -> Iterator[Metric]:
        by_job = ["project", "job"]
        seconds = SummaryMetricFamily(f"{_PREFIX}job_seconds", "The time of jobs.", labels=by_job)
        errors = CounterMetricFamily(f"{_PREFIX}job_errors", "Jobs that failed.", labels=by_job)
        age = _gauge("order_age_seconds", "Since the order last changed.")
        gauges = {name: _gauge(name, text) for name, (text, _) in _GAUGES.items()}
        for project in self._store.projects.all():
            status, number = project_status(self._store, project), str(project.id)
            for total in self._store.journal(project.id).job_totals():
                seconds.add_metric([number, total.job], total.runs, total.seconds)
                errors.add_metric([number, total.job], total.errors)
            if project.published_at:
                age.add_metric([number], time.time() - project.published_at)
            for name, (_, read) in _GAUGES.items():
                if (value := read(status)) is not None:
                    gauges[name].add_metric([number], value)
        yield from (seconds, errors, age, *gauges.values())


def _gauge(name: str, text: str) -> GaugeMetricFamily:
    return GaugeMetricFamily(_PREFIX + name, text, labels=["project"])
