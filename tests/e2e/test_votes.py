"""Several votes a task, on the real Label Studio."""

import csv
import json
import random
import shutil
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

import pytest

from label_ranker.demo.data import Examples, choice
from label_ranker.runtime.supervisor import stop_process
from tests.support.examples import table, texts


def overlaps(project):
    return {task.id: (task.overlap, task.is_labeled) for task in project.tasks()}


def maximum(project):
    return project.admin.call("GET", f"/api/projects/{project.id}/")["maximum_annotations"]


def krippendorffs_alpha(votes):
    units = [[label for _, label in cast] for cast in votes.values() if len(cast) > 1]

    def disagreement(labels):
        return sum(a != b for a in labels for b in labels) / (len(labels) - 1)

    return 1 - sum(map(disagreement, units)) / disagreement([x for unit in units for x in unit])


@pytest.mark.long
def test_guessers_are_flagged_disputes_get_more_votes_and_the_export_is_better(
    new_project, people, tmp_path
):
    project = new_project(table(130))
    project.connect("--votes", "adaptive")
    classes, guessers = sorted(set(project.truth.values())), people[:2]
    votes = defaultdict(list)

    def answer_one(person):
        if task := person.next_task(project.id):
            guess = random.Random(task["id"] - min(project.truth) + 1000 * people.index(person))
            label = guess.choice(classes) if person in guessers else project.truth[task["id"]]
            person.submit(task["id"], label, lead_time=2 if person in guessers else 9)
            votes[task["id"]].append((person.id, label))
        return task

    with ThreadPoolExecutor(len(people)) as together:
        while True:
            if not any(list(together.map(answer_one, people))):
                project.settle()
                if not any(map(answer_one, people)):
                    break

    crowd = project.status()["crowd"]
    assert {a["name"] for a in crowd["annotators"] if a["is_spammer"]} == {
        g.email for g in guessers
    }
    assert {a["seconds_a_task"] for a in crowd["annotators"] if not a["is_spammer"]} == {9}
    assert crowd["agreement"] == pytest.approx(krippendorffs_alpha(votes))
    assert project.cli("status").count("likely spammer") == 2

    assert all(len(dict(cast)) == len(cast) <= 5 for cast in votes.values())
    assert any(len(cast) > 2 and cast[0][1] != cast[1][1] for cast in votes.values())
    assert sum(map(len, votes.values())) < 2.5 * len(project.truth)
    assert all(is_finished for _, is_finished in overlaps(project).values()), "none is stranded"
    assert maximum(project) == 1

    rows = project.exported(tmp_path / "labels.json")
    first_right = sum(votes[i][0][1] == label for i, label in project.truth.items())
    now_right = sum(rows[i]["label"] == label for i, label in project.truth.items())
    assert now_right >= 0.95 * len(rows) > 0.85 * len(rows) > first_right
    assert all(rows[i]["votes"] == len(votes[i]) for i in rows)


def test_each_task_gets_n_people_in_ranked_order_and_finished_ones_stay_so(new_project, people):
    project = new_project(table(30))
    old = [project.label_next(people[4]) for _ in range(3)]

    printed = project.connect("--votes", "2", "--retrain", "manual")

    assert "maximum_annotations from 1 to 2" in printed
    assert overlaps(project) == {i: (1, True) if i in old else (2, False) for i in project.truth}
    first, second = project.queue()[:2]
    served = [person.next_task(project.id)["id"] for person in people[:4]]
    assert served == [first, first, second, second]
    for person in people[:3]:
        project.label_next(person)
    project.settle()
    assert [overlaps(project)[i] for i in (first, second)] == [(2, True), (2, False)]

    project.connect("--votes", "3")
    assert [overlaps(project)[i][1] for i in (*old, first)] == [True] * 4
    assert overlaps(project)[second] == (3, False)

    project.connect("--revisit")
    assert {overlaps(project)[i] for i in (*old, first)} == {(3, False)}

    project.cli("disconnect", "--yes")
    assert maximum(project) == 1
    assert overlaps(project) == {i: (1, i in (*old, first, second)) for i in project.truth}


def test_adaptive_asks_only_those_who_may_answer_and_mends_a_lost_reopening(new_project, people):
    project = new_project(table(30))
    project.connect("--votes", "adaptive")
    alone = [project.label_next(people[0]) for _ in range(2)]
    project.settle()
    assert {overlaps(project)[i] for i in alone} == {(1, True)}, "nobody else is there"

    second = project.label_next(people[1])
    project.settle()
    assert project.queue()[:3] == sorted([*alone, second])
    # As a submit that met our write would leave it.
    project.admin.call("PATCH", f"/api/tasks/{alone[0]}/", json={"is_labeled": True})
    project.settle()
    assert overlaps(project)[alone[0]] == (2, False)

    skipped = people[1].next_task(project.id)["id"]
    people[1].submit(skipped, "", result=[], was_cancelled=True)
    voted = project.label_next(people[1])
    project.admin.call("PATCH", f"/api/tasks/{voted}/", json={"is_labeled": False})
    project.settle()
    assert {skipped, voted} == set(alone)
    assert [overlaps(project)[i] for i in (skipped, voted)] == [(1, True), (2, True)]


def test_disconnect_closes_what_we_reopened_even_after_losing_the_data_folder(
    new_project, start_backend, people, tmp_path
):
    project = new_project(table(20), start_backend())
    own = max(project.truth)
    project.admin.call("PATCH", f"/api/tasks/{own}/", json={"overlap": 3})
    project.connect("--votes", "adaptive")
    answered = [min(project.truth), min(project.truth) + 1]
    for person, task_id in zip(people, answered, strict=False):
        person.submit(task_id, project.truth[task_id])
    project.settle()
    assert [overlaps(project)[i] for i in (*answered, own)] == [(2, False), (2, False), (3, False)]

    stop_process(project.backend.program.process)
    shutil.rmtree(tmp_path / "backend")
    project.cli("disconnect", "--yes")

    assert maximum(project) == 1
    assert overlaps(project) == {i: (3 if i == own else 1, i in answered) for i in project.truth}


def test_a_projects_own_maximum_comes_back_without_reopening_anything(new_project, people):
    project = new_project(table(8))
    project.change(maximum_annotations=2)
    half_done = project.label_next(people[0])
    project.connect("--votes", "1")
    done = project.label_next(people[0])

    project.connect("--votes", "project")

    assert maximum(project) == 2
    assert done != half_done
    assert overlaps(project) == {i: (1, True) if i == done else (2, False) for i in project.truth}


def test_a_pause_gives_the_project_its_own_votes_back_and_outlasts_new_options(new_project, people):
    project = new_project(table(8))
    project.change(maximum_annotations=3)
    project.connect("--votes", "adaptive")
    done = project.label_next(people[0])

    project.cli("pause")
    started = project.label_next(people[0])

    def is_paused_with_its_own_votes():
        project.audit()
        own = {i: (1, True) if i == done else (3, False) for i in project.truth}
        return (project.status()["state"], maximum(project), overlaps(project)) == (
            "paused",
            3,
            own,
        )

    assert is_paused_with_its_own_votes()
    [backend] = project.backends()
    options = json.loads(backend["extra_params"]) | {"most_votes": 4}
    project.edit_extra_params(options)
    assert is_paused_with_its_own_votes()
    project.cli("connect", "--yes", "--keep-paused", "--target", "90%")
    assert is_paused_with_its_own_votes()
    assert {"most_votes": 4, "target": 0.9}.items() <= project.status()["options"].items()

    project.connect("--votes", "2")
    assert (maximum(project), overlaps(project)[started]) == (2, (2, False))
    project.change(sampling="Uniform sampling")
    project.settle()
    assert (maximum(project), overlaps(project)[started]) == (3, (3, False))
    project.change(sampling="Uncertainty sampling")
    project.settle()
    assert (project.status()["state"], maximum(project)) == ("live", 2)
    project.cli("pause")
    project.cli("disconnect", "--yes")
    assert overlaps(project) == {i: (1, True) if i == done else (3, False) for i in project.truth}


def test_a_task_that_everyone_skips_stops_coming_first(new_project, people):
    project = new_project(table(20))
    for options in (["--retrain", "manual"], ["--votes", "2"]):
        project.connect(*options)
        first = project.queue()[0]
        for person in people[:2]:
            assert person.next_task(project.id)["id"] == first
            person.submit(first, "", result=[], was_cancelled=True)
        project.settle()

        assert first not in project.queue()[:15]
        assert first in project.status()["crowd"]["shunned"]
        served = people[2].next_task(project.id)["id"]
        assert served != first
        people[2].submit(served, project.truth[served])
    project.cli("disconnect", "--yes")
    assert overlaps(project)[first] == (1, False)


def test_the_export_marks_each_source_and_keeps_cells_as_text(new_project, people, tmp_path):
    examples = texts(40)
    labels = ["=1+1" if label == "food" else label for label in examples.labels]
    project = new_project(Examples("Export", ["=HYPERLINK(1) é", *examples.items[1:]], labels))
    ids = list(project.truth)
    project.admin.call(
        "PATCH", f"/api/tasks/{ids[1]}/", json={"data": {"item": "x", "label": "own"}}
    )
    for task_id in ids[:20]:
        people[0].submit(task_id, project.truth[task_id])
    people[1].submit(ids[2], "=1+1", ground_truth=True)
    people[2].submit(ids[3], "", result=[], was_cancelled=True)
    people[3].call("POST", f"/api/tasks/{ids[30]}/drafts", json={"result": choice("sport")})

    plain = project.exported(tmp_path / "labels.json")
    rows = project.exported(tmp_path / "labels.json", "--predict")
    project.cli("export", "--output", tmp_path / "labels.csv")

    assert [row["source"] for row in plain.values()].count(None) == 20
    assert (rows[ids[2]]["label"], rows[ids[2]]["confidence"]) == ("=1+1", 1)
    assert [rows[i]["source"] for i in (ids[2], ids[3], ids[30])] == [
        "ground truth",
        "votes",
        "model",
    ]
    assert rows[ids[3]]["answers"] == [{"annotator": people[0].email, "label": labels[3]}]
    assert sum(rows[i]["label"] == project.truth[i] for i in ids[20:]) >= 16
    with (tmp_path / "labels.csv").open(encoding="utf-8-sig") as file:
        cells = list(csv.DictReader(file))
    assert (cells[0]["item"], cells[1]["data.label"]) == ("'=HYPERLINK(1) é", "own")
    assert cells[2]["label"] == "'=1+1"

    (tmp_path / "labels.csv").write_text("corrected by hand")
    assert "--overwrite" in project.cli("export", "-o", tmp_path / "labels.csv", succeeds=False)


@pytest.mark.long
def test_an_admins_own_maximum_wins_and_connect_then_reopens_nothing(new_project, people):
    project = new_project(table(8))
    project.connect("--votes", "3")
    project.change(maximum_annotations=1)
    done = project.label_next(people[0])
    project.settle()
    assert "is not followed" in project.cli("status")

    project.connect()

    assert overlaps(project) == {i: (1, True) if i == done else (3, False) for i in project.truth}
