"""Every change in Label Studio reaches the model, whatever happens to calls on the way."""

import os
import signal
from datetime import UTC, datetime, timedelta

import pytest
import requests

from label_ranker.demo.data import FIELD, choice
from tests.support.examples import table, texts
from tests.support.live import eventually
from tests.support.servers import run_sql


def test_polling_alone_brings_every_kind_of_change(new_project, polling_backend, people):
    project = new_project(texts(50), polling_backend)
    project.connect()
    call = project.admin.call
    call("PATCH", f"/api/webhooks/{project.webhooks()[0]['id']}/", json={"is_active": False})
    first, second, third = project.queue()[:3]

    def sees(**facts):
        eventually(lambda: facts.items() <= project.status().items())

    before = project.queue()
    answer = people[0].submit(first, "food")
    people[0].submit(second, "sport")
    sees(classes={"food": 1, "sport": 1})
    eventually(lambda: project.queue() != before[2:])
    call("PATCH", f"/api/annotations/{answer}/", json={"result": choice("money")})
    sees(classes={"money": 1, "sport": 1})
    call("DELETE", f"/api/annotations/{answer}/")
    sees(classes={"sport": 1}, open_tasks=49)
    assert first in project.queue()
    people[0].submit(third, "food", was_cancelled=True)
    sees(classes={"sport": 1}, skips=1)
    project.act("delete_tasks", [second, third])
    sees(classes={}, skips=0, tasks_read=48, ranked_tasks=48)

    # Twenty alike, on a subject that nothing covers yet: one of them is worth labelling next.
    strangers = [f"the telescope saw galaxy number {n} beyond the nebula" for n in range(20)]
    new = project.admin.import_tasks(project.id, [{"data": {FIELD: text}} for text in strangers])
    eventually(lambda: set(new) & set(project.queue()[:9]))
    edited = [task_id for task_id in project.queue() if task_id not in new][-15:]
    for n, task_id in enumerate(edited):
        text = f"the violin and the cello played sonata number {n}"
        call("PATCH", f"/api/tasks/{task_id}/", json={"data": {FIELD: text}})
    eventually(lambda: set(edited) & set(project.queue()[:9]))


def test_labels_that_were_there_before_connect_are_learnt_from(new_project):
    project = new_project(texts(30))
    labelled = {"data": {FIELD: "goal"}, "annotations": [{"result": choice("sport")}]}
    project.admin.import_tasks(project.id, [labelled] * 3)

    project.connect()

    assert project.status()["classes"] == {"sport": 3}
    assert sorted(project.queue()) == sorted(project.truth)


@pytest.mark.long
def test_a_flood_of_changes_is_read_in_full(new_project):
    project = new_project(table(20))
    project.connect()

    rows = [{"data": {FIELD: item}} for item in table(1200, seed=1).items]
    new = project.admin.import_tasks(project.id, rows)
    project.settle()

    assert sorted(project.queue()) == [*project.truth, *new]


def test_tasks_that_are_dated_in_the_future_hide_no_label_and_are_read_once(
    new_project, polling_backend, proxy, people, database
):
    project = new_project(table(520), polling_backend)  # More than a round's page.
    project.connect()
    service = polling_backend.service
    first, second, third = sorted(project.truth)[:3]

    def date_ahead(hours, task_ids):
        statement = "UPDATE task SET updated_at = now() + %s WHERE id = ANY(%s)"
        run_sql(database, statement, timedelta(hours=hours), task_ids)

    def has_labels(count):
        return eventually(lambda: project.status()["labelled_tasks"] == count, 20)

    date_ahead(2, list(project.truth))
    project.settle()
    people[0].submit(first, project.truth[first])
    has_labels(1)
    project.settle()
    proxy.tasks_read = 0
    for _ in range(3):
        project.settle()
    assert proxy.tasks_read < 400
    assert datetime.fromisoformat(project.record().cursor["newest"]) <= datetime.now(UTC)

    # A change that is itself dated ahead, after the other such tasks or before them.
    for count, task_id, hours in [(2, second, 3), (3, third, 1)]:
        date_ahead(0, [task_id])
        project.settle()
        with service.rounds.lock(project.id)():
            people[0].submit(task_id, project.truth[task_id])
            date_ahead(hours, [task_id])
        has_labels(count)

    # A cursor that has run ahead already.
    with service.rounds.lock(project.id)():
        ahead = (datetime.now(UTC) + timedelta(hours=4)).isoformat()
        times = dict.fromkeys(["newest", "read_from", "settled", "mark"], ahead)
        service.store.projects.change(project.id, cursor=project.record().cursor | times)
        project.label_next(people[0])
    has_labels(4)


@pytest.mark.long
def test_a_killed_backend_catches_up_by_reading_only_the_changes(
    new_project, start_backend, proxy, people
):
    project = new_project(texts(40), start_backend(LABEL_STUDIO_URL=proxy.url))
    project.connect()
    url = project.backend.program.url

    os.kill(project.backend.program.process.pid, signal.SIGKILL)
    eventually(lambda: not _answers(url))
    for _ in range(4):
        project.label_next(people[0])
    stale = project.queue()
    proxy.calls.clear()
    project.backend = start_backend(LABEL_STUDIO_URL=proxy.url)
    project.settle()

    assert project.status()["labelled_tasks"] == 4
    assert project.queue() != stale
    assert all("updated_at%22%2C+%22operator" in c for c in proxy.calls if "/api/tasks/" in c)


def _answers(url):
    try:
        return requests.get(f"{url}/health", timeout=5).ok
    except requests.ConnectionError:
        return False
