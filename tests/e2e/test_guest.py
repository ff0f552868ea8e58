"""Label Studio's own features and faults, which must not make us a burden."""

from itertools import islice

import pytest

from label_ranker.label_studio.uploads import Uploads
from label_ranker.options.extra_params import ExtraParams
from label_ranker.options.table import Options
from label_ranker.projects import registration
from tests.support.examples import table
from tests.support.imports import prepare_new_project, prepare_page_import
from tests.support.live import eventually


def test_training_on_submit_leaves_the_policy_and_the_button_alone(new_project, people):
    project = new_project(table(30))
    project.connect("--retrain", "manual")
    project.change(start_training_on_annotation_update=True)
    button = f"/api/ml/{project.backends()[0]['id']}/train"

    people[0].submit(people[0].next_task(project.id)["id"], "", result=[], was_cancelled=True)
    task_id = people[0].next_task(project.id)["id"]
    annotation_id = people[0].submit(task_id, project.truth[task_id])
    people[0].call("PATCH", f"/api/annotations/{annotation_id}/", json={"lead_time": 2})
    project.label_next(people[0])
    assert project.record().retrain_requested == 1
    # Its request is judged last, so any that was taken for the button is counted by then.
    project.admin.call("POST", button)
    eventually(lambda: project.record().retrain_published > 1)
    project.settle()

    assert project.record().retrain_requested == project.record().retrain_by_admin == 2
    settings = project.admin.call("GET", f"/api/projects/{project.id}/")
    assert settings["start_training_on_annotation_update"]


def test_our_backend_is_registered_once_whatever_label_studio_does(
    new_project, polling_backend, proxy
):
    project = new_project(table(10), polling_backend)
    login, kept = polling_backend.service.credentials.backend, ExtraParams(Options(), None)
    fields = registration.backend_fields(project.id, polling_backend.program.url, login, kept)

    def add_twin():
        project.admin.call("POST", "/api/ml/", json=fields)

    # As on a locked SQLite: it saves the backend, repeats the request itself, and then fails.
    proxy.fail_next("POST /api/ml/", strike=add_twin)
    project.connect()
    (backend,) = project.backends()
    assert proxy.count("POST /api/ml/") == 1

    add_twin()
    project.audit()
    assert [each["id"] for each in project.backends()] == [backend["id"]]
    assert project.status()["state"] == "live"
    assert len(project.webhooks()) == 1


def test_twins_that_were_there_before_do_not_pause_the_project(new_project, backend):
    project = new_project(table(10))
    login, kept = backend.service.credentials.backend, ExtraParams(Options(), None)
    fields = registration.backend_fields(project.id, backend.program.url, login, kept)
    with backend.service.rounds.lock(project.id)():
        first, _ = (project.admin.call("POST", "/api/ml/", json=fields) for _ in range(2))

    project.settle()

    assert project.status()["state"] == "live"
    assert [each["id"] for each in project.backends()] == [first["id"]]


def test_postgresql_is_not_taken_for_sqlite(new_project, backend):
    new_project(table(10))
    assert not backend.service.session.is_on_sqlite


@pytest.mark.parametrize("prepare", [prepare_new_project, prepare_page_import])
def test_an_upload_is_watched_until_it_is_imported(label_studio, backend, prepare):
    uploads = Uploads(backend.service.session.request)
    # Other tests have deleted their uploads, and this one shows where the ids have got to.
    prepare(label_studio.admin)
    assert not list(uploads.watch())

    run_import = prepare(label_studio.admin)
    watching = uploads.watch()
    assert len(list(islice(watching, 3))) == 3
    run_import()

    assert len(list(islice(watching, 3))) == 1
