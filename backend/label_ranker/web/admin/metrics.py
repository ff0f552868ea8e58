"""Prometheus figures. They come from the store, so that they cover the worker and its restarts."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime

from prometheus_client import Metric
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, SummaryMetricFamily

from label_ranker.insights.question_status import QuestionStatus
from label_ranker.insights.report import LearningReport
from label_ranker.insights.status import Status, all_statuses
from label_ranker.runtime.sharing import Shared
from label_ranker.store import Store

_PREFIX = "label_ranker_"
_Gauges = dict[str, tuple[str, Callable[[Status], float | None]]]
_OF_OUR_WORK: _Gauges = {
    "order_live": ("1 while the project's state is live.", lambda s: s.state == "live"),
    "failing": ("1 while the project has an error.", lambda s: s.error is not None),
    "pending_writes": ("Places that Label Studio does not have yet.", lambda s: s.pending_writes),
}
# Prometheus stamps each value with the present time, so these are left out while they are old.
_OF_THE_TASKS: _Gauges = {
    "open_tasks": ("Tasks that are not finished.", lambda s: s.open_tasks),
    "ranked_tasks": ("Open tasks that have a place in the order.", lambda s: s.ranked_tasks),
    "labelled_tasks": ("Tasks that have a label.", lambda s: s.labelled_tasks),
    "accuracy": (
        "The model's estimated accuracy on the unlabelled tasks, for the weakest question.",
        lambda s: _accuracy(s.learning),
    ),
}
_OF_A_QUESTION: dict[str, tuple[str, Callable[[QuestionStatus], float | None]]] = {
    "question_labelled_tasks": ("Tasks with a label for the question.", lambda q: q.labelled_tasks),
    "question_accuracy": (
        "The model's estimated accuracy on the unlabelled tasks.",
        lambda q: _accuracy(q.learning),
    ),
}


@dataclass
class Metrics:
    """A Prometheus collector, which reads every project's figures when it is asked."""

    store: Store
    shared: Shared

    def collect(self) -> Iterator[Metric]:
        """Give each metric, with a sample for each connected project."""
        by_job = ["project", "job"]
        seconds = SummaryMetricFamily(f"{_PREFIX}job_seconds", "The time of jobs.", labels=by_job)
        errors = CounterMetricFamily(f"{_PREFIX}job_errors", "Jobs that failed.", labels=by_job)
        age = _gauge("order_age_seconds", "Since the order last changed.")
        every = _OF_OUR_WORK | _OF_THE_TASKS
        gauges = {name: _gauge(name, text) for name, (text, _) in every.items()}
        by_question = {
            name: _gauge(name, text, "question") for name, (text, _) in _OF_A_QUESTION.items()
        }
        for status in all_statuses(self.store, self.shared):
            number = str(status.project_id)
            for total in self.store.journal(status.project_id).job_totals():
                seconds.add_metric([number, total.job], total.runs, total.seconds)
                errors.add_metric([number, total.job], total.errors)
            if status.published_at:
                published_at = datetime.fromisoformat(status.published_at).timestamp()
                age.add_metric([number], time.time() - published_at)
            for name, (_, read) in (_OF_OUR_WORK if status.counts_as_of else every).items():
                if (value := read(status)) is not None:
                    gauges[name].add_metric([number], value)
            for question in [] if status.counts_as_of else status.questions:
                for name, (_, read_question) in _OF_A_QUESTION.items():
                    if (value := read_question(question)) is not None:
                        by_question[name].add_metric([number, question.name], value)
        yield from (seconds, errors, age, *gauges.values(), *by_question.values())


def _accuracy(learning: LearningReport | None) -> float | None:
    return learning.accuracy.accuracy if learning and learning.accuracy else None


def _gauge(name: str, text: str, *labels: str) -> GaugeMetricFamily:
    return GaugeMetricFamily(_PREFIX + name, text, labels=["project", *labels])
