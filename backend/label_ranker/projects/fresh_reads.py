"""Reads tasks straight from Label Studio, by the project's options, connected or not."""

from collections.abc import Collection, Iterator
from typing import Any

from label_ranker.label_studio import payloads
from label_ranker.label_studio.filters import Filter
from label_ranker.labelling.read_task import ReadTask, read_task
from label_ranker.projects.connecting import plan_connection, reviewer_ids
from label_ranker.runtime.service import Service
from label_ranker.store.tables import origin_rules


class FreshReader:
    """Reads one project as it is now. `options` override those that it is connected with."""

    def __init__(self, service: Service, project_id: int, **options: Any) -> None:
        plan = plan_connection(service.label_studio, service.store, project_id, options)
        self.remote, self.known, self.options = plan.remote, plan.known, plan.options
        self.config = plan.options.config(plan.remote.label_config)
        self._shown_version = plan.copied_version
        known, reviewers = plan.known, reviewer_ids(service.label_studio, plan)
        self._origins = origin_rules(plan.options, reviewers, known, plan.remote.task_number)
        # A connected project's many slots are slow to read, and mostly hold no pre-label.
        may_have_prelabels = known is None or known.needs_predictions or bool(plan.models.others)
        self._label_studio = service.label_studio.with_predictions(may_have_prelabels)

    def all_tasks(self, *filters: Filter) -> Iterator[payloads.Task]:
        """Fetch the tasks that pass the filters, lowest id first."""
        return self._label_studio.all_tasks(self.remote.id, *filters)

    def tasks_with_ids(self, task_ids: Collection[int]) -> list[payloads.Task]:
        """Fetch those of a few tasks that the project still has."""
        return self._label_studio.tasks_with_ids(self.remote.id, task_ids)

    def read(self, task: payloads.Task) -> ReadTask:
        """Read a fetched task's data and annotations, as a sync would."""
        return read_task(task, self.config, self._shown_version, self._origins)
