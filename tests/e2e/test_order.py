"""Label Studio serves the order that we publish."""

import time
from collections import Counter

import numpy as np
import pytest

from label_ranker.demo.crowd import simulated_annotator
from label_ranker.features.tables.splitting import split_cells
from label_ranker.label_studio.priorities import HEAD
from label_ranker.ordering.publishing.held import HELD_SECONDS
from ranked_batch import rank
from tests.support.examples import table, texts
from tests.support.live import eventually
from tests.support.recorded_crowd import RecordedCrowd


def test_four_annotators_are_served_the_order_that_queue_prints(new_project, people):
    project = new_project(texts(300))
    project.connect()
    assert project.status()["notes"] == [], "the sentence model must be in use"

    for _ in range(3):
        order = project.queue()
        served = [person.next_task(project.id) for person in people[:4]]
        assert [task["id"] for task in served] == order[:4]
        assert order != sorted(order)
        assert all(task["predictions"] == [] for task in served), "annotators are blind"
        for person, task in zip(people, served, strict=False):
            person.submit(task["id"], project.truth[task["id"]])
        project.settle()
        assert project.queue() != order[4:], "the order follows the labels"
    assert all(row["result"] == [] for row in project.our_rows())


def test_a_busy_crowd_labels_every_task_once_while_we_rerank(new_project, people):
    project = new_project(table(120))
    project.connect()

    with RecordedCrowd(project.id, project.truth, people[:4], (0.1, 0.5)) as crowd:
        eventually(lambda: len(crowd.record.submits) >= 40)
        project.cli("retrain")
        eventually(lambda: len(crowd.record.submits) >= 120, 180)

    submits = crowd.record.submits
    assert Counter(submit.task_id for submit in submits) == Counter(project.truth.keys())
    assert crowd.record.failures == []
    # Only when the other three hold the last three tasks is there none for the fourth.
    last_free_task_taken = sorted(submit.sent_at for submit in submits)[-4]
    assert all(when > last_free_task_taken for when in crowd.record.told_no_tasks)
    assert len(project.backend.service.store.projects.rounds(project.id)) > 10


@pytest.mark.long
def test_after_an_admin_retrain_the_next_tasks_follow_the_new_ranking(new_project, people, size):
    count = size(80, full=500)
    examples = table(count + 100)
    project = new_project(examples)
    project.connect("--retrain", "manual", "--random-share", "0")
    labelled = [project.label_next(people[0]) for _ in range(30)]
    before = project.queue()
    held = people[0].next_task(project.id)["id"]

    project.cli("retrain", "--wait")

    ids = np.array(list(project.truth))
    rows = [{name: str(value) for name, value in item.items()} for item in examples.items]
    y = np.where(np.isin(ids, labelled), np.unique(examples.labels, return_inverse=True)[1], -1)
    ranking = rank(split_cells(rows).table, y, count - 1, chosen=np.flatnonzero(ids == held))
    expected = [held, *ids[ranking.indices].tolist()]
    assert expected != before[:count]
    project.silence_webhook()  # Rounds that only read would double this test's time.
    assert [project.label_next(people[0]) for _ in range(count)] == expected


@pytest.mark.long
def test_after_many_live_rounds_no_stale_head_is_left(new_project, people, size):
    rounds = size(40, full=200)
    project = new_project(texts(2 * rounds))
    project.connect()
    projects = project.backend.service.store.projects
    reserve = {row["task"]: row["score"] for row in project.our_rows()}
    assert not any(score in HEAD for score in reserve.values())

    labelled = set()
    for round_number in range(rounds):
        task_id = people[round_number % 2].next_task(project.id)["id"]
        answer = people[round_number % 2].submit(task_id, project.truth[task_id])
        labelled.add(task_id)
        eventually(lambda: any(r.newest_answer >= answer for r in projects.rounds(project.id)))  # noqa: B023
    project.settle()

    rows = project.our_rows()
    assert len({row["score"] for row in rows}) == len({row["task"] for row in rows}) == len(rows)
    moved = {
        row["task"]
        for row in rows
        if row["task"] not in labelled and row["score"] != reserve[row["task"]]
    }
    assert moved == set(project.queue()[:10]), "two held tasks and eight free ones"
    assert sum(run.writes for run in projects.rounds(project.id)) > rounds


def test_a_rerank_leaves_people_their_tasks(new_project, people):
    project = new_project(texts(80))
    project.connect()
    held = [person.next_task(project.id)["id"] for person in people[:3]]

    rows = [row["id"] for row in project.our_rows()]

    for _ in range(8):
        assert project.label_next(people[3]) not in held
    project.cli("retrain", "--wait")

    assert [row["id"] for row in project.our_rows()] == rows, "an open form may name any of them"
    assert [person.next_task(project.id)["id"] for person in people[:3]] == held
    for person, task_id in zip(people, held, strict=False):
        person.submit(task_id, project.truth[task_id])


def test_projects_keep_their_own_models_and_strategies(new_project, people):
    first, second = new_project(texts(60)), new_project(table(60))
    first.connect("--strategy", "ranked-batch", "--text-features", "tfidf")
    second.connect()
    untouched = second.queue()

    for _ in range(6):
        first.label_next(people[0])
    first.settle()

    assert first.status()["labelled_tasks"] == 6
    assert first.status()["options"]["strategy"] == "ranked-batch"
    assert (second.status()["labelled_tasks"], second.queue()) == (0, untouched)
    thesis_order = first.queue()
    first.connect("--strategy", "auto")
    assert first.status()["options"]["text_features"] == "tfidf"
    assert first.queue() != thesis_order
    assert sorted(first.queue()) == sorted(thesis_order)


def test_tasks_that_active_people_hold_stay_in_front(new_project, people):
    project = new_project(texts(80))
    project.connect()
    for person in people[:3]:
        project.label_next(person)
    project.settle()
    held = [person.next_task(project.id)["id"] for person in people[:3]]

    for task_id in project.queue()[-10:]:
        people[0].submit(task_id, project.truth[task_id])
    project.cli("retrain", "--wait")

    assert project.queue()[:3] == held


def test_abandoned_locks_do_not_fill_the_head(new_project, label_studio, people, monkeypatch):
    project = new_project(texts(120))
    project.connect()
    leavers = [simulated_annotator(label_studio.url) for _ in range(9)]
    for person in leavers:
        project.label_next(person)
    project.settle()
    abandoned = {person.next_task(project.id)["id"] for person in leavers}

    slots = project.backend.service.store.slots(project.id)
    with monkeypatch.context() as earlier:
        slots.forget_holds(before=time.time())
        then = time.time() - HELD_SECONDS - 1
        earlier.setattr(time, "time", lambda: then)
        slots.mark_held(list(abandoned))
    project.label_next(people[0])
    project.settle()

    head = {row["task"] for row in project.our_rows() if row["score"] in HEAD}
    assert not head & abandoned
    assert people[0].next_task(project.id)["id"] in head
