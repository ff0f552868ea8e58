"""Label Studio and its webhooks fail, while people label."""

import json
import random
from functools import partial

import pytest
import requests

from label_ranker.demo.crowd import simulated_annotator
from label_ranker.demo.data import FIELD, choice
from label_ranker.projects.connecting import connect, plan_connection
from label_ranker.projects.registration import PROJECT_HEADER
from label_ranker.runtime.supervisor import WORKER, stop_process
from tests.support.examples import table
from tests.support.faults import assert_whole, children, people_labelling
from tests.support.live import eventually
from tests.support.servers import run_sql


def test_label_studio_fails_in_every_way(new_project, people, polling_backend, proxy):
    backend = polling_backend
    project = new_project(table(200), backend)

    with people_labelling(project, people) as labelling:
        proxy.fail_next(f"POST /api/projects/{project.id}/import")
        project.cli("connect", "--yes", succeeds=None)
        labelling.wait_for_recovery()

        failed_retrain = partial(project.cli, "retrain", "--wait", succeeds=False)
        proxy.refusal = lambda _call: 429
        assert "answered 429" in failed_retrain()
        proxy.refusal = lambda _call: 500
        # A job that began under the first fault may still end with that one.
        assert "answered 500" in failed_retrain() or "answered 500" in failed_retrain()
        assert "answered 500" in project.cli("status")

        # The access token expires early, and only a new one is taken.
        requested = project.record().retrain_requested
        proxy.calls.clear()
        proxy.refusal = lambda _call: None if proxy.count("POST /api/token/refresh/") else 401
        eventually(lambda: project.record().retrain_published == requested)

        proxy.seconds_for = lambda _call: 0.4
        for call in ("PATCH /api/predictions/", "POST /api/predictions/"):
            proxy.fail_next(call)
        new = table(1, seed=1)
        ids = project.admin.import_tasks(project.id, [{"data": {FIELD: new.items[0]}}])
        project.truth[ids[0]] = new.labels[0]
        labelling.wait_for_recovery()
        eventually(lambda: not proxy.faults)
        proxy.seconds_for = lambda _call: 0

    assert_whole(project)
    assert proxy.count("DELETE") == 0, "no row was ever doubled"
    log = (backend.service.folder / "serve.log").read_text()
    assert "answered 429" in log
    assert "Traceback" not in log
    assert backend.variables["LABEL_STUDIO_API_KEY"] not in log


@pytest.mark.long
def test_label_studio_is_killed_and_started_again(new_project, people, restarted_label_studio):
    project = new_project(table(150))
    project.connect()

    with people_labelling(project, people, may_fail=True) as labelling:
        labelling.wait_for_recovery()
        with restarted_label_studio():
            assert "Cannot reach" in project.cli("retrain", "--wait", succeeds=False)
        labelling.wait_for_recovery()

    assert_whole(project)
    assert project.status()["retrains"]["published"] == 2


@pytest.mark.long
def test_a_revoked_token_is_named_and_a_new_one_carries_on(
    new_project, people, start_backend, label_studio
):
    owner = simulated_annotator(label_studio.url)
    token = owner.call("POST", "/api/token/")["token"]
    project = new_project(table(150), start_backend(LABEL_STUDIO_API_KEY=token))
    project.connect()

    with people_labelling(project, people) as labelling:
        owner.call("POST", "/api/token/blacklist/", json={"refresh": token})
        # Its last access token would work for minutes more.
        children(project.backend.program.process, WORKER)[0].kill()
        eventually(lambda: "refused the token" in project.cli("status"))
        error = project.record().error
        assert ("must then be restarted" in error, "keeps trying" in error) == (True, False)
        labelling.wait_for_labels(2)
        stop_process(project.backend.program.process)
        project.backend = start_backend()
        labelling.wait_for_recovery()

    assert_whole(project)


@pytest.mark.long
def test_webhooks_are_lost_repeated_reordered_and_forged(
    new_project, people, polling_backend, proxy
):
    backend = polling_backend
    project = new_project(table(150), backend)
    project.connect()
    hook, url = project.webhooks()[0], f"{backend.program.url}/webhook"
    assert hook["headers"][PROJECT_HEADER] == str(project.id)
    made_up = {"id": 10**8, "task": min(project.truth), "result": choice("x")}
    actions = ["ANNOTATION_CREATED", "ANNOTATIONS_DELETED", "TASKS_DELETED", "PROJECT_DELETED"] * 12
    random.Random(0).shuffle(actions)

    with people_labelling(project, people) as labelling:
        project.silence_webhook()
        labelling.wait_for_recovery()

        proxy.is_open.clear()
        proxy.calls.clear()
        eventually(lambda: proxy.calls)
        jobs = _rounds_run(project)
        for action in [*actions, "START_TRAINING"]:
            body = json.dumps({"action": action, "annotation": made_up, "tasks": [made_up]})
            assert requests.post(url, body, headers=hook["headers"], timeout=10).ok
            assert requests.post(url, body, timeout=10).status_code == 401
        proxy.is_open.set()
        labelling.wait_for_recovery()

    assert_whole(project)
    assert _rounds_run(project) - jobs < len(actions), "bursts merge"


@pytest.mark.long
def test_a_project_is_deleted_and_another_gets_its_id(
    new_project, people, polling_backend, database
):
    """Its tasks get the old ones' ids too, as in a fresh Label Studio."""
    backend = polling_backend
    other, old = new_project(table(100), backend), new_project(table(100), backend)
    for project in (other, old):
        project.connect()

    with people_labelling(other, people) as labelling:
        old.admin.call("DELETE", f"/api/projects/{old.id}/")
        eventually(lambda: f"no project {old.id}" in old.cli("status"))
        labelling.wait_for_recovery()
        for name, first in (("project", old.id), ("task", min(old.truth))):
            run_sql(
                database, "SELECT setval(pg_get_serial_sequence(%s, 'id'), %s, false)", name, first
            )
        new = new_project(table(100, seed=1), backend)
        assert (new.id, new.truth.keys()) == (old.id, old.truth.keys())
        eventually(lambda: new.record() is None)
    assert new.predictions() == []
    assert new.settings()["sampling"] != "Uncertainty sampling"

    new.connect()
    assert_whole(new)
    assert_whole(other)


@pytest.mark.long
def test_projects_that_fail_or_hang_hold_up_no_other(new_project, people, start_backend, proxy):
    backend = start_backend(LABEL_STUDIO_URL=proxy.url, LABEL_RANKER_POLL_SECONDS="1")
    failing, *huge, project = [new_project(table(size), backend) for size in (10, 40, 40, 40, 100)]
    failing.connect()
    project.connect()
    # An import of many rows keeps its job for minutes.
    imports = tuple(f"POST /api/projects/{each.id}/import" for each in huge)
    proxy.seconds_for = lambda call: 3600 * call.startswith(imports)
    proxy.refusal = lambda call: 500 * call.startswith(f"GET /api/projects/{failing.id}/")
    for each in huge:
        connect(
            backend.service,
            plan_connection(backend.service.label_studio, backend.service.store, each.id, {}),
            backend.program.url,
        )
    eventually(lambda: all(map(proxy.count, imports)))

    with people_labelling(project, people) as labelling:
        labelling.wait_for_recovery()
        project.cli("retrain", "--wait")

    assert_whole(project)
    assert "answered 500" in failing.cli("status")


def _rounds_run(project):
    totals = project.backend.service.store.journal(project.id).job_totals()
    return sum(total.runs for total in totals if total.job == "round")
