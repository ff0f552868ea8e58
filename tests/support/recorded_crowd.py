"""The demo's simulated annotators, with a log of what they did and met."""

import time
from contextlib import contextmanager
from dataclasses import dataclass, field

import requests

from label_ranker.demo.crowd import SimulatedCrowd


@dataclass(frozen=True)
class Submit:
    """One annotation that a simulated annotator sent."""

    task_id: int
    annotation_id: int
    sent_at: float


@dataclass
class CrowdLog:
    """What a simulated crowd did and met, for tests and benchmarks to check."""

    submits: list[Submit] = field(default_factory=list)
    waits: list[float] = field(default_factory=list)  # Seconds until each next task came.
    told_no_tasks: list[float] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


class RecordedCrowd(SimulatedCrowd):
    """A simulated crowd that keeps a `record`."""

    def __init__(self, project_id, truth, people, *pace):
        self.record = CrowdLog()
        recorded = [_RecordedPerson(person, self.record) for person in people]
        super().__init__(project_id, truth, recorded, *pace)


class _RecordedPerson:
    """Makes a person's calls, and logs them."""

    def __init__(self, person, record):
        self._person, self._record = person, record

    def next_task(self, project_id):
        asked_at = time.monotonic()
        with self._noting_failures():
            task = self._person.next_task(project_id)
        self._record.waits.append(time.monotonic() - asked_at)
        if task is None:
            self._record.told_no_tasks.append(time.time())
        return task

    def submit(self, task_id, label, **fields):
        sent_at = time.time()
        with self._noting_failures():
            annotation_id = self._person.submit(task_id, label, **fields)
        if not fields.get("was_cancelled"):
            self._record.submits.append(Submit(task_id, annotation_id, sent_at))
        return annotation_id

    @contextmanager
    def _noting_failures(self):
        try:
            yield
        except requests.RequestException as error:
            self._record.failures.append(str(error))
            raise
