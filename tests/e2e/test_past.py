"""Projects with a past: imports, machine labels and corrections, on the real Label Studio."""

import csv
import json
import random
from collections import defaultdict

from label_ranker.demo.data import choice
from tests.support.examples import table
from tests.support.forms import (
    CONTROLS,
    comparable,
    config_of,
    made_up_task,
    majority_is_right,
    result_of,
    with_slips,
)
from tests.support.results import annotate, region

COPY_PREDICTIONS = "predictions_to_annotations"


def topic(label, **fields):
    return {"result": [region("topic", choices=[label])], **fields}


def test_a_project_with_a_past_is_labelled_by_imperfect_people_and_exported_right(
    project_with, people, tmp_path
):
    pick, questions = random.Random(0), list(CONTROLS)
    made = [made_up_task(pick) for _ in range(90)]
    votes, by_machine, tasks = defaultdict(list), {}, []
    for place, (text, truth) in enumerate(made):
        task = {"data": {"text": text}, "annotations": []}
        for person in people[:3] if place < 30 else []:
            votes[place].append(with_slips(truth, pick, 0.85))
            result = result_of(votes[place][-1], questions)
            task["annotations"].append({"result": result, "completed_by": person.id})
        if 20 <= place < 60:
            by_machine[place] = with_slips(truth, pick, 0.5)
            result = result_of(by_machine[place], questions)
            task["predictions"] = [{"result": result, "model_version": "llm"}]
        tasks.append(task)
    project = project_with(config_of(questions), tasks)
    ids = list(project.truth)
    project.change(show_collab_predictions=False)
    project.connect("--text-features", "tfidf")
    project.act(COPY_PREDICTIONS, ids, model_version="llm")
    project.connect("--votes", "2")
    working = people[2:]
    while served := [(p, task["id"]) for p in working if (task := p.next_task(project.id))]:
        for person, task_id in served:
            place = ids.index(task_id)
            votes[place].append(with_slips(made[place][1], pick, 0.85))
            annotate(person, task_id, result_of(votes[place][-1], questions))
    project.act("delete_tasks_predictions", ids[:45])
    project.settle()

    printed = project.cli("export", "--output", tmp_path / "labels.json")
    rows, status = list(project.exported(tmp_path / "labels.json").values()), project.status()

    assert sorted(votes) == [*range(30), *range(60, 90)], "nobody redoes what the admin finished"
    assert "'topic': 60 labelled by people, 30 with a machine's label" in printed
    assert (status["labelled_tasks"], status["machine_labelled_tasks"]) == (60, 30)
    assert status["annotations"] == {"import": 90, "machine": 40, "person": 60}
    assert (status["answers_last_hour"], status["active_annotators"]) == (60, 3)
    right = by_majority = 0
    for place, row in enumerate(rows):
        labels = {name: comparable(name, label) for name, label in row["label"].items()}
        if place not in votes:
            assert (labels, set(row["source"].values())) == (by_machine[place], {"machine"})
            assert set(row["votes"].values()) == {0}
            continue
        assert (set(row["source"].values()), row["votes"]["topic"]) == (
            {"votes"},
            len(votes[place]),
        )
        assert [bool(labels[name]) for name in ("sport", "food")] == [
            labels["topic"] == name for name in ("sport", "food")
        ]
        for name in ("topic", "tags", "stars", "where", "names"):
            given, truth = [vote[name] for vote in votes[place]], made[place][1][name]
            assert given.count(given[0]) < len(given) or labels[name] == given[0]
            right += labels[name] == truth
            by_majority += majority_is_right(given, truth)
    # Ties are broken by lot, which is worth about four of these 300 labels either way.
    assert right >= by_majority - 8
    for crowd in (status["crowd"], *status["more_crowds"]):
        assert {person["id"] for person in crowd["annotators"]} == {p.id for p in people}
        assert not any(person["is_spammer"] for person in crowd["annotators"])


def test_imports_are_votes_unless_the_admin_says_otherwise(project_with, people, tmp_path):
    def imported(*annotations):
        return {"data": {"text": f"note {len(annotations)}"}, "annotations": list(annotations)}

    labels = ["food", "food", "sport"]
    named = [topic(label, completed_by=p.id) for label, p in zip(labels, people, strict=False)]
    tasks = [imported(*named)] * 6 + [
        imported(*map(topic, labels)),
        *[imported(topic("sport"))] * 2,
    ]
    project = project_with(config_of(["topic"]), [*tasks, imported()])
    *split, outvoted, corrected, _ = project.truth
    for person in people[:2]:
        annotate(person, outvoted, topic("food")["result"])
    [annotation] = next(task for task in project.tasks() if task.id == corrected).annotations
    people[0].call("PATCH", f"/api/annotations/{annotation.id}/", json=topic("money", lead_time=2))
    project.connect("--text-features", "tfidf")

    rows, status = project.exported(tmp_path / "labels.json"), project.status()
    found = {i: (row["label"], row["source"], row["votes"]) for i, row in rows.items()}
    assert {found[i] for i in (*split, outvoted)} == {("food", "votes", 3)}
    assert all(rows[i]["confidence"] < 1 for i in split)
    assert [answer["origin"] for answer in rows[split[0]]["answers"]] == ["import"] * 3
    assert rows[corrected]["answers"] == [{"annotator": people[0].email, "label": "money"}]
    assert {task["task_id"] for task in status["crowd"]["disputed"]} == {*split, outvoted}
    spammers = {person["id"] for person in status["crowd"]["annotators"] if person["is_spammer"]}
    assert spammers <= {people[2].id}
    assert "Imported annotations count as votes (22 so far)" in " ".join(status["notes"])

    project.connect("--imports", "truth")
    rows = project.exported(tmp_path / "labels.json")
    assert [(rows[i]["label"], rows[i]["source"]) for i in (split[0], outvoted, corrected)] == [
        ("food", "votes"),
        ("sport", "ground truth"),
        ("money", "votes"),
    ]
    assert "ground truths disagree on 7 tasks" in project.cli("status")
    rows = project.exported(tmp_path / "labels.json", "--imports", "machine")
    assert [rows[i]["source"] for i in (split[0], outvoted)] == ["machine", "votes"]


def test_annotations_made_from_our_empty_rows_are_no_answers_and_can_be_taken_back(
    project_with, people, tmp_path
):
    tasks = [{"data": {"text": f"note {number}"}} for number in range(8)]
    project = project_with(config_of(["tags"]), tasks)
    ticked, none, *rest = ids = list(project.truth)
    project.connect("--text-features", "tfidf")
    annotate(project.admin, ticked, [region("tags", choices=["long"])])
    annotate(people[0], none, [])

    project.act(COPY_PREDICTIONS, ids, model_version="label-ranker-order")
    project.settle()

    wanted = {ticked: (["long"], "votes"), none: ([], "votes")} | dict.fromkeys(rest, (None, None))

    def found():
        rows = project.exported(tmp_path / "labels.json")
        return {i: (row["label"], row["source"]) for i, row in rows.items()}

    assert found() == wanted
    status = project.cli("status")
    assert "made 8 empty annotations" in status
    assert f"closed 6 tasks with no label. `label-ranker reopen {project.id}`" in status
    assert people[1].next_task(project.id) is None
    project.act("delete_tasks_predictions", ids[::2])
    assert found() == wanted, "also once the link to the prediction is gone"

    assert "Deleted 8." in project.cli("reopen", "--yes")
    project.audit()
    assert found() == wanted
    assert (sorted(project.queue()), project.status()["notes"]) == (rest, [])
    assert people[1].next_task(project.id)["id"] in rest


def test_machine_labels_neither_teach_nor_test_the_model(new_project, people):
    project = new_project(table(400))
    ids = list(project.truth)
    rows = [{"task": i, "model_version": "old", "result": choice(project.truth[i])} for i in ids]
    project.admin.call("POST", f"/api/projects/{project.id}/import/predictions", json=rows)
    project.change(show_collab_predictions=False)
    project.connect("--target", "50%", "--random-share", "0.5", "--retrain", "manual")
    for _ in range(5):
        project.label_next(people[0])
    project.settle()
    before = project.status()

    project.act(COPY_PREDICTIONS, project.queue()[:380], model_version="old")
    project.settle()

    after = project.status()
    assert (after["learning"]["advice"], after["learning"]["accuracy"]) == ("keep going", None)
    assert (after["labelled_tasks"], after["machine_labelled_tasks"]) == (5, 380)
    assert (after["classes"], after["crowd"]) == (before["classes"], before["crowd"])


def test_spans_in_a_csv_have_their_words_and_fit_their_cell(project_with, tmp_path):
    texts = ["@Anna is here", "Then Anna came", "=Anna"]
    spans = [region("names", labels=["person"], start=s, end=s + 4) for s in (1, 5, 1)]
    tasks = [
        {"data": {"text": text}, "annotations": [{"result": [span]}]}
        for text, span in zip(texts, spans, strict=True)
    ]
    project = project_with(config_of(["names"]), tasks)

    project.cli("export", "--output", tmp_path / "labels.csv")

    with (tmp_path / "labels.csv").open() as file:
        rows = [
            (row["text"], [*json.loads(row["label"]), *json.loads(row["answers"])[0]["label"]])
            for row in csv.DictReader(file)
        ]
    assert rows[0][0] == "'@Anna is here"
    rows += [
        (r["data"]["text"], r["label"]) for r in project.exported(tmp_path / "x.json").values()
    ]
    words = [(text[s["start"] : s["end"]], s["text"]) for text, own in rows for s in own]
    assert words == [("Anna", "Anna")] * 9


def test_scores_are_said_to_be_used_only_if_there_are_some_and_regions_count(project_with):
    config = '<View><Text name="t" value="$text"/><TextArea name="summary" toName="t"/></View>'
    project = project_with(config, [{"data": {"text": f"note {n}"}} for n in range(12)])
    ids = list(project.truth)

    def predict(version, score):
        regions = {i: region("summary", text=["x"]) | {"type": "textarea"} | score(i) for i in ids}
        rows = [{"task": i, "model_version": version, "result": [regions[i]]} for i in ids]
        project.admin.call("POST", f"/api/projects/{project.id}/import/predictions", json=rows)

    predict("plain", lambda _: {})
    project.change(show_collab_predictions=False)
    assert "serve as uncertainty" not in project.connect("--strategy", "uncertainty")
    predict("scored", lambda i: {"score": 0.1 if i in ids[7:9] else 0.9})

    assert "serve as uncertainty" in project.connect()
    project.cli("retrain", "--wait")
    project.settle()
    assert set(project.queue()[:2]) == set(ids[7:9])
    assert "serve as uncertainty" in project.cli("status")
