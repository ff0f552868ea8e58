"""Simulated users, who make the same calls as Label Studio's pages."""

from http import HTTPStatus
from typing import Any

import requests

from label_ranker.base.batches import batches
from label_ranker.demo.data import FIELD, Examples, choice


class Person:
    """A simulated user, who signs up and stays logged in."""

    def __init__(self, url: str, email: str, password: str) -> None:
        self.url, self.email, self.password = url, email, password
        self._cookies = requests.get(f"{url}/user/signup/", timeout=60).cookies.get_dict()
        token = self._cookies["csrftoken"]
        form = {"email": email, "password": password, "csrfmiddlewaretoken": token}
        self.call("POST", "/user/signup/", data=form, allow_redirects=False)
        self.id: int = self.call("GET", "/api/current-user/whoami")["id"]

    def request(self, method: str, path: str, **arguments: Any) -> requests.Response:
        """Send a request as this user, and raise an error if it fails."""
        response = requests.request(
            method, self.url + path, cookies=self._cookies, timeout=900, **arguments
        )
        self._cookies |= response.cookies.get_dict()
        response.raise_for_status()
        return response

    def call(self, method: str, path: str, **arguments: Any) -> Any:
        """Like `request`, but give the reply's JSON."""
        response = self.request(method, path, **arguments)
        return response.json() if response.content else None

    def next_task(self, project_id: int) -> dict[str, Any] | None:
        """Press "Label All Tasks". None means that Label Studio said there are no tasks."""
        params = {"id": "next_task", "project": project_id}
        try:
            task: dict[str, Any] = self.call("POST", "/api/dm/actions", params=params, json={})
        except requests.HTTPError as error:
            if error.response is not None and error.response.status_code == HTTPStatus.NOT_FOUND:
                return None
            raise
        return task

    def submit(self, task_id: int, label: str, **fields: Any) -> int:
        """Answer the question, and return the annotation's id."""
        annotation = {"result": choice(label), "lead_time": 1, **fields}
        return int(self.call("POST", f"/api/tasks/{task_id}/annotations/", json=annotation)["id"])


class Admin(Person):
    """A simulated user who also makes projects."""

    def create_filled_project(self, examples: Examples) -> tuple[int, dict[int, str]]:
        """Make a project of examples. Return its id and each task's true label, which it lacks."""
        project = {"title": examples.title, "label_config": examples.label_config}
        project_id = self.call("POST", "/api/projects/", json=project)["id"]
        task_ids = self.import_tasks(project_id, [{"data": {FIELD: i}} for i in examples.items])
        return project_id, dict(zip(task_ids, examples.labels, strict=True))

    def import_tasks(self, project_id: int, tasks: list[dict[str, Any]]) -> list[int]:
        """Add tasks to a project, and return their ids."""
        path = f"/api/projects/{project_id}/import?return_task_ids=true"
        return [
            i for some in batches(tasks) for i in self.call("POST", path, json=some)["task_ids"]
        ]
