"""What happens when someone changes the project in Label Studio."""

import time

from label_ranker.demo.data import choice
from label_ranker.label_studio.order_settings import RANKED_SETTINGS
from tests.support.examples import table
from tests.support.forms import config_of
from tests.support.live import eventually


def test_a_blanked_version_is_back_within_seconds_with_no_echo(
    new_project, start_backend, proxy, people
):
    backend = start_backend(LABEL_STUDIO_URL=proxy.url, LABEL_RANKER_POLL_SECONDS="300")
    project = new_project(table(40), backend)
    project.connect()
    proxy.calls.clear()

    project.change(show_collab_predictions=False)

    eventually(lambda: project.settings() == RANKED_SETTINGS.model_dump(), 10)
    assert people[0].next_task(project.id)["id"] == project.queue()[0]
    project.settle()
    calls = len(proxy.calls)
    time.sleep(2)
    assert len(proxy.calls) == calls
    assert proxy.count("PATCH /api/projects/") == 1


def test_we_pause_when_an_admin_picks_another_sampling(new_project, people):
    project = new_project(table(40))
    project.connect()
    rows = project.our_rows()

    project.change(sampling="Uniform sampling")
    eventually(lambda: project.record().pause_reason)
    project.label_next(people[0])
    project.settle()

    assert project.status()["state"] == "paused"
    assert "sampling was changed to 'Uniform sampling'" in project.cli("status")
    assert "Paused" in project.cli("retrain", "--wait", succeeds=False)
    assert project.settings()["sampling"] == "Uniform sampling"
    assert [row["score"] for row in project.our_rows()] == [row["score"] for row in rows]

    project.connect()
    assert (project.status()["state"], project.status()["labelled_tasks"]) == ("live", 1)
    assert project.settings() == RANKED_SETTINGS.model_dump()
    project.cli("disconnect", "--yes")
    assert project.settings()["sampling"] == "Uniform sampling", "their latest choice"


def test_we_pause_when_an_admin_picks_another_models_prelabels(new_project):
    project = new_project(table(20))
    project.connect()
    theirs = {"task": min(project.truth), "model_version": "theirs", "result": choice("class 1")}
    project.admin.call("POST", "/api/predictions/", json=theirs)

    project.change(show_collab_predictions=True, model_version="theirs")
    project.settle()

    assert "pre-labels were set to come from 'theirs'" in project.cli("status")
    assert project.settings()["model_version"] == "theirs"
    assert project.settings()["sampling"] == "Sequential sampling", "not by their scores"


def test_deleted_predictions_are_written_again(new_project, polling_backend):
    project = new_project(table(60), polling_backend)
    project.connect()
    order = project.queue()

    project.act("delete_tasks_predictions", order[5:])
    twin = {
        "task": order[0],
        "model_version": RANKED_SETTINGS.model_version,
        "result": [],
        "score": 0.99,
    }
    project.admin.call("POST", "/api/predictions/", json=twin)

    eventually(lambda: sorted(row["task"] for row in project.our_rows()) == sorted(order))
    project.settle()
    assert [row["task"] for row in sorted(project.our_rows(), key=lambda r: r["score"])] == order


def test_removing_the_backend_pauses_the_project(new_project, polling_backend):
    project = new_project(table(20), polling_backend)
    project.connect()

    project.admin.call("DELETE", f"/api/ml/{project.backends()[0]['id']}")

    eventually(lambda: "backend was removed" in project.cli("status"))
    assert project.settings()["sampling"] == "Sequential sampling", "nobody stocks our order"
    project.cli("disconnect", "--yes")
    assert (project.predictions(), project.webhooks()) == ([], [])


def test_options_edited_in_label_studio_take_effect(new_project, polling_backend):
    project = new_project(table(30), polling_backend)
    before = project.settings()
    project.connect("--retrain", "manual")
    order, [form] = project.queue(), project.backends()
    form |= {"basic_auth_pass": "", "extra_params": '{"strategy": "ranked-batch"}'}

    project.admin.call("PATCH", f"/api/ml/{form['id']}", json=form)

    eventually(lambda: project.queue() != order)
    options = project.status()["options"]
    assert (options["strategy"], options["retrain"]) == ("ranked-batch", "manual")
    assert before["sampling"] in project.backends()[0]["extra_params"]


def test_more_votes_a_task_reopen_tasks_and_the_majority_counts(new_project, people):
    project = new_project(table(20))
    project.connect()
    task_id = project.label_next(people[0])

    project.change(maximum_annotations=3)
    project.settle()
    assert project.status()["open_tasks"] == 20
    other = next(name for name in project.truth.values() if name != project.truth[task_id])
    for person in people[1:3]:
        assert person.next_task(project.id)["id"] == task_id
        person.submit(task_id, other)
    project.settle()

    assert (project.status()["classes"], project.status()["open_tasks"]) == ({other: 1}, 19)


def test_options_that_cannot_work_are_refused_whichever_way_they_come(project_with):
    project = project_with(config_of(["tags"]), [{"data": {"text": f"note {n}"}} for n in range(5)])
    project.change(maximum_annotations=2, overlap_cohort_percentage=50)
    unfit = {
        "holds no list of numbers": {"embedding_field": "text"},
        "is in none of the first 5 tasks": {"embedding_field": "vector"},
        "overlap_cohort_percentage": {"votes": 3},
        "takes several answers": {"score": "expected-error"},
    }
    before = project.settings()["sampling"]
    project.edit_extra_params({"votes": 3})
    project.settle()
    assert (project.status()["state"], project.settings()["sampling"]) == ("paused", before)
    assert "overlap_cohort_percentage" in project.cli("status")

    project.edit_extra_params({"text_features": "tfidf"})
    project.audit()
    options = project.status()["options"]
    for reason, wrong in unfit.items():
        [(name, value)] = wrong.items()
        flag = f"--{name.replace('_', '-')}"
        assert reason in project.cli("connect", "--yes", flag, value, succeeds=False)
        project.edit_extra_params(wrong)
        project.audit()
        status = project.status()
        assert (status["state"], status["options"]) == ("live", options)
        assert reason in " ".join(status["notes"])
