"""The Label Studio API calls that the service makes."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from datetime import datetime
from http import HTTPStatus
from itertools import count
from typing import Any, Self

from label_ranker.errors import Problem
from label_ranker.label_studio import payloads
from label_ranker.label_studio.filters import Filter, number, updated_between
from label_ranker.label_studio.payloads import VERSION, Prediction, Task, TaskPage
from label_ranker.label_studio.session import Refused, Session

_BULK_SECONDS = 900  # Several times the slowest bulk call seen: 165 s, for 50,000 predictions.
_TASKS_A_PAGE = 5_000  # A few seconds of Label Studio's time; set by judgement.
Result = list[Any]


class NoSuchProject(Problem):
    """Label Studio has no project with this id that our token may see."""


class NoSuchTask(Problem):
    """Label Studio has no task with this id: it was deleted."""


class LabelStudio:
    """One Label Studio server."""

    def __init__(self, session: Session) -> None:
        self._left_out = {"predictions"}
        self.url, self.now, self._request = session.url, session.now, session.request

    def with_predictions(self, are_needed: bool = True) -> Self:
        """Give a client whose tasks come with their predictions, which is slower."""
        client = copy(self)
        client._left_out = set() if are_needed else {"predictions"}
        return client

    def project_titles(self) -> dict[int, str]:
        """Give every project's title by its id, the newest first."""
        return {project["id"]: project["title"] or "" for project in self._projects("title")}

    def projects_with_sampling(self, sampling: str) -> list[int]:
        """List the ids of the projects that have this task sampling."""
        return [each["id"] for each in self._projects("sampling") if each["sampling"] == sampling]

    def _projects(self, field: str) -> Iterator[dict[str, Any]]:
        for page_number in count(1):
            params = {"include": f"id,{field}", "page_size": 100, "page": page_number}
            page = self._request("GET", "/api/projects/", params=params)
            yield from page["results"]
            if not page["next"]:
                return

    def project(self, project_id: int) -> payloads.Project:
        """Fetch a project, or raise `NoSuchProject`."""
        include = {"include": ",".join(payloads.Project.model_fields)}
        with _unless_missing():
            return payloads.Project(
                **self._request("GET", f"/api/projects/{project_id}/", params=include)
            )
        raise NoSuchProject(
            f"Label Studio has no project {project_id}. "
            "A project's id is the number after /projects/ in its address."
        )

    def change_project(self, project_id: int, **settings: Any) -> None:
        """Save these settings of a project, and leave its others."""
        path = f"/api/projects/{project_id}/"
        # A new maximum_annotations is written to every task before the answer comes.
        seconds = _BULK_SECONDS if "maximum_annotations" in settings else 60
        self._request("PATCH", path, params={"include": "id"}, json=settings, timeout=seconds)

    def create_project(self, title: str, description: str) -> int:
        """Create an empty project, and return its id."""
        fields = {"title": title, "description": description}
        return int(self._request("POST", "/api/projects/", json=fields)["id"])

    def delete_project(self, project_id: int) -> None:
        """Delete a project with all its tasks, if it still exists."""
        self._delete(f"/api/projects/{project_id}/")

    def create_task(self, project_id: int, data: dict[str, Any]) -> int:
        """Add one task, and return its id."""
        fields = {"project": project_id, "data": data}
        return int(self._request("POST", "/api/tasks/", json=fields)["id"])

    def tasks_by_id(self, project_id: int, *filters: Filter, after_id: int, limit: int) -> TaskPage:
        """Give a page of the tasks past `after_id` that pass the filters, lowest id first."""
        after = number("id", "greater", after_id)
        return self._tasks(project_id, [after, *filters], "tasks:id", limit)

    def latest_tasks(
        self, project_id: int, since: datetime | None, until: datetime | None = None, *, limit: int
    ) -> TaskPage:
        """Give a page of the tasks updated after `since` and not after `until`, latest first."""
        return self._tasks(project_id, updated_between(since, until), "tasks:-updated_at", limit)

    def has_tabs(self, project_id: int) -> bool:
        """Tell whether the project's task table has a saved tab."""
        return bool(self._request("GET", "/api/dm/views/", params={"project": project_id}))

    def all_tasks(self, project_id: int, *filters: Filter) -> Iterator[Task]:
        """Fetch every task that passes the filters, lowest id first."""
        last_id = 0
        while True:
            page = self.tasks_by_id(project_id, *filters, after_id=last_id, limit=_TASKS_A_PAGE)
            yield from page.tasks
            if not page.has_more:
                return
            last_id = page.tasks[-1].id

    def first_task(self, project_id: int, *filters: Filter, by: str = "id") -> Task | None:
        """Fetch the first task that passes the filters, if any does."""
        return next(iter(self.first_tasks(project_id, *filters, by=by, limit=1)), None)

    def first_tasks(
        self, project_id: int, *filters: Filter, by: str = "id", limit: int
    ) -> list[Task]:
        """Fetch the first tasks that pass the filters, sorted `by` a field, or by `-field`."""
        return self._tasks(project_id, list(filters), f"tasks:{by}", limit).tasks

    def tasks_with_ids(self, project_id: int, task_ids: Collection[int]) -> list[Task]:
        """Fetch those of a few tasks that this project still has."""
        if not task_ids:
            return []
        either = [number("id", "equal", task_id) for task_id in task_ids]
        return self._tasks(project_id, either, "tasks:id", len(either), joined_by="or").tasks

    def set_overlap(self, task_id: int, overlap: int, *, is_finished: bool) -> None:
        """Set how many people a task is for. Label Studio must be told if that finishes it."""
        fields = {"overlap": overlap, "is_labeled": is_finished}
        with _unless_missing():
            self._request("PATCH", f"/api/tasks/{task_id}/", params={"review": "true"}, json=fields)
            return
        raise NoSuchTask(f"Label Studio has no task {task_id}.")

    def names(self, user_ids: Collection[int]) -> dict[int, str]:
        """Give each user's email address, or their number if they have left."""
        emails = self.accounts() if user_ids else {}
        return {user_id: emails.get(user_id) or f"user {user_id}" for user_id in user_ids}

    def accounts(self) -> dict[int, str]:
        """Give the email address of everyone in the organization, by id."""
        return {user["id"]: user["email"] for user in self._request("GET", "/api/users/")}

    def create_annotation(self, task_id: int, result: Result, mark: int) -> None:
        """Add an annotation in the name of the token's owner, with `mark` as its `import_id`."""
        # Not as ground truth: Label Studio would then take that flag from the task's others.
        fields = {"result": result, "import_id": mark}
        self._request("POST", f"/api/tasks/{task_id}/annotations/", json=fields)

    def delete_annotation(self, annotation_id: int) -> None:
        """Delete an annotation, if it still exists."""
        self._delete(f"/api/annotations/{annotation_id}/")

    def _tasks(
        self, project_id: int, filters: list[Filter], order: str, limit: int, joined_by: str = "and"
    ) -> TaskPage:
        fields = {*Task.model_fields, *payloads.Annotation.model_fields} - self._left_out
        query = {"filters": {"conjunction": joined_by, "items": filters}, "ordering": [order]}
        params = {
            "project": project_id,
            "page_size": limit,
            "fields": "all",
            "include": ",".join(sorted(fields)),
            "resolve_uri": "false",
            # Without this, listing tasks can make Label Studio ask a backend for predictions.
            "review": "true",
            "query": json.dumps(query),
        }
        return TaskPage(**self._request("GET", "/api/tasks/", params=params, timeout=300))

    def our_slots(self, project_id: int, task_id: int | None = None) -> list[Prediction]:
        """Fetch our slots in a project, or on one of its tasks, oldest first."""
        include = ",".join(Prediction.model_fields)
        params = {"project": project_id, "task": task_id, "include": include}
        found = self._request("GET", "/api/predictions/", params=params, timeout=_BULK_SECONDS)
        slots = [Prediction(**each) for each in found if each["model_version"] == VERSION]
        return sorted(slots, key=lambda slot: slot.id)

    def create_slot(self, project_id: int, task_id: int, score: float, result: Result) -> int:
        """Add a slot, which is a prediction with our model version, and return its id."""
        row = _slot_fields(task_id, score, result) | {"project": project_id}
        return int(self._request("POST", "/api/predictions/", json=row)["id"])

    def change_slot(
        self, prediction_id: int, task_id: int, score: float, result: Result | None
    ) -> None:
        """Change a slot's score, and its result if one is given."""
        # A result is checked against the config of the task that comes with it.
        fields = {"score": score} if result is None else _slot_fields(task_id, score, result)
        self._request("PATCH", f"/api/predictions/{prediction_id}/", json=fields)

    def import_slots(
        self, project_id: int, scores: Mapping[int, float], results: Mapping[int, Result]
    ) -> None:
        """Add slots in bulk. Invalid ones are dropped silently, and no ids come back."""
        rows = [
            _slot_fields(task_id, score, results.get(task_id, []))
            for task_id, score in scores.items()
        ]
        path = f"/api/projects/{project_id}/import/predictions"
        self._request("POST", path, json=rows, timeout=_BULK_SECONDS)

    def move_slot(self, prediction_id: int, project_id: int, task_id: int) -> None:
        """Put a slot on another task, if it exists. Its old task goes on counting it."""
        fields = {"project": project_id, "task": task_id}
        with _unless_missing():
            self._request("PATCH", f"/api/predictions/{prediction_id}/", json=fields)

    def recount_predictions(self, project_id: int) -> None:
        """Put each task's count of predictions right, as any import does, even an empty one."""
        self.import_slots(project_id, {}, {})

    def delete_slot(self, prediction_id: int) -> None:
        """Delete a slot, if it still exists."""
        self._delete(f"/api/predictions/{prediction_id}/")

    def delete_sole_predictions(self, project_id: int, task_ids: Sequence[int]) -> None:
        """Delete the prediction, whoever made it, of each of these tasks that has exactly one."""
        self._delete_predictions(project_id, task_ids, number("total_predictions", "equal", 1))

    def delete_all_predictions(self, project_id: int, task_id: int) -> None:
        """Delete every prediction of this task, whoever made it."""
        self._delete_predictions(project_id, [task_id], number("id", "equal", task_id))

    def _delete_predictions(self, project_id: int, task_ids: Sequence[int], only: Filter) -> None:
        action = {"id": "delete_tasks_predictions", "project": project_id}
        selected = {"all": False, "included": list(task_ids)}
        body = {"selectedItems": selected, "filters": {"conjunction": "and", "items": [only]}}
        self._request("POST", "/api/dm/actions/", params=action, json=body)

    def models(self, project_id: int) -> payloads.Models:
        """Fetch a project's ML backends and the model versions of its predictions."""
        # Unlike GET /api/ml, this does not make Label Studio call every backend's /setup.
        params = {"extended": "true", "include_live_models": "true"}
        reply = self._request("GET", f"/api/projects/{project_id}/model-versions/", params=params)
        counts = {version["model_version"]: version["count"] for version in reply["static"]}
        others = {
            version["model_version"] or "": f"{version['count']} to {version['latest']}"
            for version in reply["static"]
            if version["model_version"] != VERSION
        }
        return payloads.Models(
            backends=reply["live"] or [], prediction_counts=counts, others=others
        )

    def save_backend(self, backend_id: int | None, **fields: Any) -> payloads.Backend:
        """Change an ML backend, or add one if no id is given."""
        return payloads.Backend(**self._save("/api/ml/", backend_id, fields))

    def delete_backend(self, backend_id: int) -> None:
        """Remove an ML backend from its project, if it still exists."""
        self._delete(f"/api/ml/{backend_id}")

    def webhooks(self, project_id: int) -> list[payloads.Webhook]:
        """Fetch the project's own webhooks, without those of the whole organization."""
        rows = self._request("GET", "/api/webhooks/", params={"project": project_id})
        return [payloads.Webhook(**row) for row in rows if row["project"] == project_id]

    def save_webhook(self, webhook_id: int | None, **fields: Any) -> None:
        """Change a webhook, or add one if no id is given."""
        self._save("/api/webhooks/", webhook_id, fields, suffix="/")

    def delete_webhook(self, webhook_id: int) -> None:
        """Delete a webhook, if it still exists."""
        self._delete(f"/api/webhooks/{webhook_id}/")

    def _save(
        self, path: str, entry_id: int | None, fields: dict[str, Any], suffix: str = ""
    ) -> Any:
        if entry_id is None:
            return self._request("POST", path, json=fields)
        return self._request("PATCH", f"{path}{entry_id}{suffix}", json=fields)

    def _delete(self, path: str) -> None:
        with _unless_missing():
            self._request("DELETE", path)


@contextmanager
def _unless_missing() -> Iterator[None]:
    """End the block quietly if Label Studio does not have what it is asked about."""
    try:
        yield
    except Refused as error:
        if error.status != HTTPStatus.NOT_FOUND:
            raise


def _slot_fields(task_id: int, score: float, result: Result) -> dict[str, Any]:
    return {"task": task_id, "score": score, "model_version": VERSION, "result": result}
