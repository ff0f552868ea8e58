"""A Label Studio in memory, with the calls that a sync and a round make about project 7."""

import time
from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import count
from operator import gt, le

from label_ranker.base.credentials import BACKEND_USER
from label_ranker.label_studio import payloads
from label_ranker.label_studio.filters import updated_between


class FakeLabelStudio:
    """It starts as `record` was connected. `calls` has the name of each read or write, in order."""

    def __init__(self, record):
        self.tasks, self.predictions, self.calls = {}, {}, []
        self.clock_offset = timedelta()
        self.backends = [
            payloads.Backend(
                id=record.backend_id,
                url=record.backend_url,
                title=record.backend_title,
                basic_auth_user=BACKEND_USER,
            )
        ]
        self.settings = record.original_settings | {
            "id": record.id,
            "title": record.title,
            "created_at": record.created_at,
            "label_config": record.label_config,
            "maximum_annotations": 1,
            "overlap_cohort_percentage": 100,
            "skip_queue": payloads.SKIPS_GO_TO_OTHERS,
        }
        self._ids = count(1)

    # What people do.

    def add(self, task_ids, seconds_ago=0):
        for i in task_ids:
            self.tasks[i] = payloads.Task(
                id=i,
                data={"text": f"{'apple' if i % 2 else 'brick'} number{i}"},
                is_labeled=False,
                overlap=1,
                updated_at=self.now() - timedelta(seconds=seconds_ago),
                annotations=[],
            )

    def label(self, task_id, seconds_ago=0):
        task, when = self.tasks[task_id], self.now() - timedelta(seconds=seconds_ago)
        value = {"choices": ["ab"[task_id % 2]]}
        result = [{"from_name": "q", "to_name": "t", "type": "choices", "value": value}]
        task.annotations = [
            payloads.Annotation(
                id=next(self._ids), completed_by=1, updated_by=1, result=result, updated_at=when
            )
        ]
        task.is_labeled, task.updated_at = True, when

    def order(self):
        """The open tasks that have a slot, as they would be served."""
        slots = sorted(self.predictions.values(), key=lambda slot: slot.score)
        return [slot.task for slot in slots if not self.tasks[slot.task].is_labeled]

    # What the backend calls.

    def now(self):
        return datetime.fromtimestamp(time.time(), UTC) + self.clock_offset

    def with_predictions(self, _are_needed=True):
        return self

    def project(self, _project_id):
        self.calls.append("project")
        return payloads.Project(task_number=len(self.tasks), **self.settings)

    def change_project(self, _project_id, **settings):
        self.calls.append("change_project")
        self.settings |= settings

    def models(self, _project_id):
        self.calls.append("models")
        counts = Counter(slot.model_version for slot in self.predictions.values())
        return payloads.Models(backends=self.backends, prediction_counts=counts, others={})

    def latest_tasks(self, _project_id, since, until=None, *, limit):
        self.calls.append("latest_tasks")
        found = self._passing(updated_between(since, until))
        found.sort(key=lambda task: task.updated_at, reverse=True)
        return payloads.TaskPage(tasks=found[:limit], total=len(found))

    def tasks_by_id(self, _project_id, *filters, after_id, limit):
        self.calls.append("tasks_by_id")
        found = [task for task in self._passing(filters) if task.id > after_id]
        return payloads.TaskPage(tasks=found[:limit], total=len(found))

    def our_slots(self, _project_id, task_id=None):
        return [slot for slot in self.predictions.values() if task_id in (None, slot.task)]

    def create_slot(self, _project_id, task_id, priority, _result):
        self.calls.append("write")
        slot = payloads.Prediction(
            id=next(self._ids), task=task_id, score=priority, model_version=payloads.VERSION
        )
        self.predictions[slot.id] = slot
        return slot.id

    def change_slot(self, prediction_id, _task_id, priority, _result):
        self.calls.append("write")
        self.predictions[prediction_id].score = priority

    def import_slots(self, project_id, priorities, _results):
        for task_id, priority in priorities.items():
            self.create_slot(project_id, task_id, priority, [])

    def _passing(self, time_filters):
        operators = {"greater": gt, "less_or_equal": le}
        limits = [
            (operators[each["operator"]], datetime.fromisoformat(each["value"]))
            for each in time_filters
        ]
        return [
            task
            for _, task in sorted(self.tasks.items())
            if all(passes(task.updated_at, limit) for passes, limit in limits)
        ]
