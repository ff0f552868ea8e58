"""Connecting and disconnecting change only what is ours."""

import re

from label_ranker.demo.data import FIELD, Examples, choice
from label_ranker.label_studio.order_settings import RANKED_SETTINGS
from label_ranker.projects.parking import parking_ids
from tests.support.examples import table, texts
from tests.support.live import eventually, run_cli

NO_DATA = "<View></View>"


def users_things(project):
    tasks = project.admin.call(
        "GET", "/api/tasks", params={"project": project.id, "fields": "all", "page_size": 1000}
    )["tasks"]

    def lasting(row):
        return {name: row[name] for name in ("id", "result", "created_at", "updated_at")}

    return {
        "tasks": {t["id"]: (t["data"], t["is_labeled"], t["overlap"]) for t in tasks},
        "annotations": {t["id"]: [lasting(a) for a in t["annotations"]] for t in tasks},
        "predictions": [(lasting(row), row["score"]) for row in project.predictions()],
        "settings": project.settings(),
        "backends": project.backends(),
        "webhooks": project.webhooks(),
    }


def test_connect_retrains_and_disconnect_leave_the_project_as_it_was(new_project, people, size):
    retrains = size(5, full=20)
    project = new_project(table(30))
    call = project.admin.call
    for task_id in list(project.truth)[::2]:
        theirs = {"task": task_id, "model_version": "theirs", "result": choice("class 1")}
        call("POST", "/api/predictions/", json=theirs | {"score": task_id % 7 / 7})
    project.change(model_version="theirs", sampling="Uniform sampling")
    their_hook = {"project": project.id, "url": f"{project.admin.url}/health", "is_active": False}
    call("POST", "/api/webhooks/", json=their_hook)
    for _ in range(6):
        project.label_next(people[0])
    before = users_things(project)

    project.connect()
    orders = set()
    for retrain in range(retrains):
        # A label that comes and goes, so that the retrains have something to reorder.
        answer = people[0].submit(project.queue()[-1 - retrain], f"class {retrain % 5}")
        project.cli("retrain", "--wait")
        rows = project.our_rows()
        assert len({row["task"] for row in rows}) == len(rows) == 24
        orders.add(tuple(row["score"] for row in rows))
        call("DELETE", f"/api/annotations/{answer}/")
        project.settle()
    assert len(orders) > retrains / 2
    project.cli("disconnect", "--yes", "--purge")

    assert users_things(project) == before
    assert "not connected" in project.cli("status", succeeds=False)


def test_connect_shows_its_changes_and_makes_none_without_consent(new_project):
    project = new_project(table(10))
    before = users_things(project)

    declined = project.cli("connect", typed="n\n", succeeds=False)
    unattended = project.cli("connect", succeeds=False)

    assert "change sampling from 'Sequential sampling' to 'Uncertainty sampling'" in declined
    assert "--yes" in unattended
    assert users_things(project) == before
    assert "Live" in project.cli("connect", typed="y\n")


def test_disconnect_fails_no_submit_and_takes_nobodys_task(new_project, people):
    project = new_project(table(450))
    before = project.settings()
    project.connect()
    held = [person.next_task(project.id)["id"] for person in people[:2]]

    project.cli("disconnect", "--yes")

    assert (project.predictions(), project.backends(), project.webhooks()) == ([], [], [])
    assert project.settings() == before
    assert [project.label_next(person) for person in people[:2]] == held


def test_disconnect_keeps_rows_that_open_forms_started_from(new_project, people):
    project = new_project(table(20))
    project.connect()
    project.label_next(people[1])
    project.change(show_collab_predictions=True)
    task = people[0].next_task(project.id)
    project.settle()
    project.change(show_collab_predictions=False)

    assert "holds 20 of our predictions" in project.cli("disconnect", "--yes")

    people[0].submit(task["id"], "class 0", parent_prediction=task["predictions"][0]["id"])
    assert project.settings()["sampling"] == "Sequential sampling"
    assert project.predictions() == []
    label_studio = project.backend.service.label_studio
    [parking] = parking_ids(label_studio, project.id)
    project.admin.import_tasks(parking, [{"data": {"text": "Someone's own task"}}])
    project.cli("disconnect", "--yes", "--purge")
    assert label_studio.our_slots(parking) == parking_ids(label_studio, project.id) == []
    assert label_studio.project(parking).task_number == 2, "it is no longer only ours"


def test_adding_the_backend_in_label_studio_connects_the_project(new_project, people):
    project = new_project(texts(30))
    before = project.settings()
    project.connect()
    project.cli("disconnect", "--yes")
    printed = dict(
        re.findall(r"(\w[\w ]+): +(.+)", run_cli(project.backend.variables, "credentials"))
    )
    form = {
        "project": project.id,
        "title": "My ranker",
        "url": printed["Backend URL"],
        "auth_method": "BASIC_AUTH",
        "basic_auth_user": printed["Basic auth user"],
        "basic_auth_pass": printed["Basic auth pass"],
        "extra_params": '{"retrain": "every:50"}',
    }

    backend_id = project.admin.call("POST", "/api/ml/", json=form)["id"]

    eventually(lambda: project.settings() == RANKED_SETTINGS.model_dump())
    assert people[0].next_task(project.id)["id"] == project.queue()[0]
    assert project.status()["options"]["retrain"] == "every:50"
    project.label_next(people[0])
    eventually(lambda: project.status()["labelled_tasks"] == 1, 15)
    assert [backend["state"] for backend in project.backends()] == ["CO"]

    [unranked] = project.admin.import_tasks(
        project.id, [{"data": {FIELD: "x"}, "annotations": [{"result": choice("food")}]}]
    )
    project.act("retrieve_tasks_predictions", [unranked, *project.truth])
    project.admin.call("POST", f"/api/ml/{backend_id}/predict/test?random=true")
    assert len(project.predictions()) == 30, "/predict adds no rows"
    project.cli("disconnect", "--yes")
    assert project.settings() == before


def test_a_legacy_token_works(new_project, start_backend, label_studio):
    call = label_studio.admin.call
    legacy = call("GET", "/api/current-user/token")["token"]
    project = new_project(table(10), start_backend(LABEL_STUDIO_API_KEY=legacy))
    assert "refused the token" in project.cli("connect", "--yes", succeeds=False)

    tokens = {"api_tokens_enabled": True, "legacy_api_tokens_enabled": True}
    call("POST", "/api/jwt/settings", json=tokens)

    assert "Live" in project.connect()


def test_bad_projects_get_clear_messages_and_the_others_go_on(new_project, people):
    good, unsupported, empty = new_project(table(20)), new_project(texts(5)), new_project(texts(5))
    good.connect()
    unsupported.change(label_config=NO_DATA)
    empty.act("delete_tasks", list(empty.truth))

    assert "shows no task data" in unsupported.cli("connect", "--yes", succeeds=False)
    assert unsupported.backends() == []
    assert "no project 999999" in run_cli(good.backend.variables, "connect", 999999, succeeds=False)
    assert "no open tasks" in empty.connect()
    empty.cli("retrain", "--wait")
    empty.change(label_config=NO_DATA)
    eventually(lambda: "shows no task data" in (empty.record().error or ""))

    good.label_next(people[0])
    eventually(lambda: good.status()["labelled_tasks"] == 1)
    empty.change(label_config=texts(50).label_config)
    empty.admin.import_tasks(empty.id, [{"data": {FIELD: text}} for text in texts(5).items])
    eventually(lambda: empty.status()["state"] == "live")
    assert len(empty.queue()) == 5


def test_a_task_with_a_missing_field_is_named_and_comes_last(new_project):
    some = texts(12)
    project = new_project(Examples("Gaps", ["  ", *some.items], ["", *some.labels]))
    blank = min(project.truth)

    assert f"task {blank} lacks 'item'" in project.connect()
    assert project.queue()[12:] == [blank]


def test_tfidf_stands_in_for_a_model_that_cannot_be_had(new_project, start_backend, tmp_path):
    project = new_project(texts(30), start_backend(LABEL_RANKER_TEXT_MODEL=str(tmp_path)))

    project.connect()

    assert "Using TF-IDF" in project.cli("status")
    assert len(project.queue()) == 30


def test_a_project_deleted_in_label_studio_is_reported_and_can_be_forgotten(new_project):
    project = new_project(table(10))
    project.connect()

    project.admin.call("DELETE", f"/api/projects/{project.id}/")

    assert f"no project {project.id}" in project.cli("retrain", "--wait", succeeds=False)
    project.cli("disconnect", "--yes")
    assert project.record() is None
