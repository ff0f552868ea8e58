"""The backend hosted by label-studio-ml 1.0.9, the last on PyPI (docs/guides/deploying.md)."""

import os
from functools import partial
from pathlib import Path

import requests

from label_ranker.base.locks import if_free
from label_ranker.base.ports import free_port
from label_ranker.base.settings import Settings
from label_ranker.demo.server import LocalBackend, web_program
from label_ranker.runtime.service import Service
from tests.support.examples import table
from tests.support.live import eventually

ROOT = Path(__file__).parents[2]
OUR_ROUTES = ["POST /setup", "POST /predict", "POST /webhook", "GET /", "GET /metrics"]
HOST_ONLY_ROUTES = ["POST /train", "GET /is_training", "POST /versions"]


def test_the_plugin_runs_the_live_loop(label_studio, people, new_project, tmp_path):
    port, log = free_port(), tmp_path / "plugin.log"
    variables = {
        "LABEL_STUDIO_URL": label_studio.url,
        "LABEL_STUDIO_API_KEY": label_studio.token,
        "LABEL_RANKER_DATA_DIR": str(tmp_path / "data"),
        # So rare that whatever is seen promptly came by webhook.
        "LABEL_RANKER_POLL_SECONDS": "300",
    }
    service = Service(Settings.from_variables(variables))
    make = ["make", "-C", str(ROOT), "plugin", f"PLUGIN_VENV={tmp_path}/venv", f"ARGS=-p {port}"]
    make.append("PLUGIN_REQUIREMENTS=requirements-plugin-1.txt")

    with web_program(make, os.environ | variables, port, log) as program:
        project = new_project(table(60), LocalBackend(program, service, variables))
        project.connect()
        check_the_order_is_served_and_follows_labels(project, people[:4])
        check_every_way_to_retrain(project)
        check_it_predicts_nothing(project)
        check_the_routes_are_guarded(project)
        project.cli("disconnect", "--yes")
        assert project.backends() == project.webhooks() == []

    # SIGTERM went to make alone, and label-studio-ml does not pass it on.
    eventually(lambda: has_stopped(service, port), 20)
    logins = service.credentials.backend, service.credentials.admin
    secrets = [text for login in logins for text in (login.password, login.header)]
    for unwanted in ("Traceback", label_studio.token, *secrets):
        assert unwanted not in log.read_text()


def check_the_order_is_served_and_follows_labels(project, people):
    before = project.queue()
    served = [person.next_task(project.id)["id"] for person in people]
    assert served == before[: len(people)]

    for person, task_id in zip(people, served, strict=True):
        person.submit(task_id, project.truth[task_id])
    eventually(lambda: project.status()["labelled_tasks"] == len(people), 20)
    eventually(lambda: project.queue() != before[len(people) :], 20)


def check_every_way_to_retrain(project):
    def published():
        return project.record().retrain_published

    first = published()
    project.admin.call("POST", f"/api/ml/{project.backends()[0]['id']}/train")
    eventually(lambda: published() == first + 1)

    admin = project.backend.service.credentials.admin
    assert call(project, f"POST /api/projects/{project.id}/retrain", admin).status_code == 202
    eventually(lambda: published() == first + 2)

    project.cli("retrain", "--wait")
    assert published() == first + 3


def check_it_predicts_nothing(project):
    login = project.backend.service.credentials.backend
    reply = call(project, "POST /predict", login, {"tasks": [{"id": 1}, {"id": 2}]})
    assert reply.json() == {"results": [[], []]}


def check_the_routes_are_guarded(project):
    credentials = project.backend.service.credentials
    assert call(project, "GET /health").json() == {"status": "UP"}
    for route in OUR_ROUTES + HOST_ONLY_ROUTES:
        assert call(project, route).status_code == 401, route
    assert call(project, f"GET /api/projects/{project.id}", credentials.backend).status_code == 401
    for route in ("GET /", "GET /admin", "GET /metrics"):
        assert call(project, route, credentials.backend).status_code == 401, route
        assert call(project, route, credentials.admin).status_code == 200, route

    for route in HOST_ONLY_ROUTES:
        assert call(project, route, credentials.backend).status_code == 404, route
    for route in ("POST /setup", "POST /predict", "POST /webhook"):
        reply = call(project, route, credentials.backend, {})
        assert (reply.status_code, list(reply.json())) == (400, ["error"]), route


def call(project, route, login=None, body=None):
    method, path = route.split()
    headers = {"Authorization": login.header} if login else {}
    url = project.backend.program.url + path
    return requests.request(method, url, headers=headers, json=body, timeout=10)


def has_stopped(service, port):
    """The lock is held until the web server and the worker have both ended."""
    with if_free(partial(service.shared.lock, "serve")) as is_free:
        return is_free and free_port(port) == port
