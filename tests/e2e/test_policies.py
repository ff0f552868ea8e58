"""When a project is retrained."""

from datetime import datetime, timedelta

import pytest
import requests

from label_ranker.label_studio.priorities import HEAD
from tests.support.examples import table
from tests.support.live import eventually
from tests.support.recorded_crowd import RecordedCrowd


def label(project, person, count):
    for _ in range(count):
        project.label_next(person)
    project.settle()


@pytest.mark.long
def test_a_manual_project_is_reordered_only_when_an_admin_asks(new_project, people):
    project = new_project(table(70))
    project.connect("--retrain", "manual")
    admin = project.backend.service.credentials.admin
    retrain_url = f"{project.backend.program.url}/api/projects/{project.id}/retrain"
    ways_to_ask = [
        lambda: project.admin.call("POST", f"/api/ml/{project.backends()[0]['id']}/train"),
        lambda: requests.post(retrain_url, auth=(admin.user, admin.password), timeout=10),
        lambda: project.cli("retrain"),
    ]
    for number, ask in enumerate(ways_to_ask, start=2):
        before = project.queue()
        label(project, people[0], 8)
        assert project.queue() == before[8:]

        ask()
        project.settle()

        retrains = project.status()["retrains"]
        assert retrains["requested"] == retrains["published"] == number
        assert retrains["past"][0]["number"] == number
        assert project.queue()[20:] != before[28:], "deep, and not only the head"


def test_every_n_labels_rewrites_as_deep_as_asked(new_project, people):
    project = new_project(table(150))
    project.connect("--retrain", "every:10", "--depth", "40")
    before = project.queue()

    label(project, people[0], 9)
    skipped = people[1].next_task(project.id)["id"]
    people[1].submit(skipped, "", result=[], was_cancelled=True)
    project.settle()
    assert project.queue() == before[9:], "a skip is not the tenth label"
    label(project, people[0], 1)

    after = project.queue()
    assert after[:42] != before[10:52]
    assert after[42:] == [task_id for task_id in before[10:] if task_id not in after[:42]]
    assert project.status()["retrains"]["published"] == 2
    assert not any(row["score"] in HEAD for row in project.our_rows())


@pytest.mark.long
def test_an_admins_retrain_is_published_though_the_policy_keeps_asking(new_project, people):
    project = new_project(table(250))
    project.connect("--retrain", "every:1", "--depth", "60")

    with RecordedCrowd(project.id, project.truth, people[:2], (0.5, 1)) as crowd:
        eventually(lambda: project.record().retrain_ranked > 2)
        project.cli("retrain", "--wait")

    assert len(crowd.record.submits) < 200
    project.cli("disconnect", "--yes")


def test_a_daily_retrain_runs_once_its_time_has_passed(new_project, polling_backend, people):
    project = new_project(table(60), polling_backend)
    an_hour_ago = datetime.now() - timedelta(hours=1)
    project.connect("--retrain", f"daily:{an_hour_ago:%H:%M}")
    before = project.queue()
    label(project, people[0], 8)
    assert project.queue() == before[8:]

    last_run = (an_hour_ago - timedelta(minutes=5)).timestamp()
    project.backend.service.store.projects.change(project.id, retrained_at=last_run)

    eventually(lambda: project.record().retrain_published == 2)
    project.settle()
    assert project.queue() != before[8:]
    assert project.record().retrain_requested == 2
