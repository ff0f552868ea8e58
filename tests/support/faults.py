"""People who label throughout a fault, and what must hold after it."""

import time
from contextlib import contextmanager, suppress
from dataclasses import replace

import psutil

from label_ranker.errors import Problem
from label_ranker.runtime.service import Service
from tests.support.live import eventually
from tests.support.recorded_crowd import RecordedCrowd


class Labelling:
    def __init__(self, project, crowd):
        self.project, self.record = project, crowd.record

    def wait_for_labels(self, count=1):
        wanted = len(self.record.submits) + count
        eventually(lambda: len(self.record.submits) >= wanted)

    def wait_for_recovery(self):
        """Until a label given from now on has moved the order, with no help from the test."""
        since = time.time()

        def has_moved():
            new = [each.annotation_id for each in self.record.submits if each.sent_at > since]
            with suppress(Problem):
                runs = self.project.backend.service.store.projects.rounds(self.project.id)
                return new and any(run.writes and run.newest_answer >= min(new) for run in runs)

        eventually(has_moved, 90)


@contextmanager
def people_labelling(project, people, *, may_fail=False):
    with RecordedCrowd(project.id, project.truth, people[:2], (1.5, 2.5)) as crowd:
        yield Labelling(project, crowd)
    record = crowd.record
    assert record.submits
    assert record.told_no_tasks == []
    assert may_fail or record.failures == []
    kept = {each.id for task in project.tasks() for each in task.annotations}
    assert {submit.annotation_id for submit in record.submits} <= kept


def assert_whole(project):
    """We know every label, and each open task has one row of ours, with the score that we want."""
    project.settle()
    store, tasks, rows = project.backend.service.store, project.tasks(), project.our_rows()
    known = {each.id for each in store.tasks(project.id).annotations()}
    assert known == {each.id for task in tasks for each in task.annotations}
    assert len({row["task"] for row in rows}) == len(rows)
    open_ids = {task.id for task in tasks if not task.is_labeled}
    wanted = {place.task_id: place.priority for place in store.slots(project.id).all("open")}
    assert wanted.keys() == open_ids
    assert {row["task"]: row["score"] for row in rows if row["task"] in open_ids} == wanted
    assert project.settings()["sampling"] == "Uncertainty sampling"


def children(process, module):
    """The processes of one module that `process` started, parents first."""
    found = []
    for child in psutil.Process(process.pid).children(recursive=True):
        with suppress(psutil.Error):
            if module in child.cmdline():
                found.append(child)
    return found


def reopen(backend):
    """The test's own handles may be on files that the backend has replaced."""
    return replace(backend, service=Service(backend.service.settings))
