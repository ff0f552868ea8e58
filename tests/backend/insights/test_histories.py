"""The rules of origins and of the consensus hold whatever has happened to a project."""

from collections import defaultdict
from datetime import timedelta
from types import SimpleNamespace

import pytest

from label_ranker.insights.export.records import make_export
from label_ranker.insights.review_list import listing
from label_ranker.labelling.config import read_config
from label_ranker.labelling.origins import COPIES, RULINGS, VOTES, Origin, OriginRules
from label_ranker.labelling.read_task import oldest_first, read_task
from label_ranker.labelling.snapshot import LabelSnapshot
from label_ranker.questions.models import Guess
from tests.support.forms import (
    CONTROLS,
    SUBTOPICS,
    comparable,
    config_of,
    majority_is_right,
    result_of,
)
from tests.support.histories import ADMIN, PEOPLE, REVIEWER, History

FORMS = [list(CONTROLS), ["tags"], ["names", "stars"], ["topic", "sport", "food"]]
SETS = ("tags", "names")


def read(history, tasks=None):
    config, origins = read_config(config_of(history.questions)), OriginRules(reviewers={REVIEWER})
    return [read_task(task, config, None, origins) for task in tasks or history.payloads()]


def exported(history, tasks=None, guesses=None):
    """By task and question, the export's cells."""
    config, tasks = read_config(config_of(history.questions)), tasks or history.payloads()
    snapshot = LabelSnapshot(config, oldest_first(read(history, tasks)))
    export = make_export(tasks, snapshot, guesses or {}, {})
    cells = defaultdict(dict)
    for question in config.questions:
        columns = (export.column(question, n) for n in ("label", "source", "confidence", "votes"))
        for task, label, *more in zip(tasks, *columns, strict=True):
            cells[task.id][question.name] = comparable(question.name, label), *more
    return cells


def votes_on(facts, name):
    """Each person's latest, and every import that names nobody."""
    cast = [fact for fact in facts if fact.origin in VOTES and fact.labels]
    latest = {fact.voter or -place: fact.labels for place, fact in enumerate(cast)}
    return [labels[name] for labels in latest.values() if labels[name] is not None]


def check_label(facts, name, label, source, confidence, votes):
    rulings = [f.labels.get(name) for f in facts if f.origin in RULINGS]
    rulings = [ruling for ruling in rulings if ruling is not None]
    machines = [f.labels[name] for f in facts if f.origin == Origin.MACHINE]
    machines = [each for each in machines if each is not None]
    given = votes_on(facts, name)
    assert votes == len(given) or (name in SUBTOPICS and source == "machine")
    if rulings:
        assert (label, source) == (rulings[-1], "review")
        assert confidence == 1 or name in SUBTOPICS
    elif given and name in SETS:
        assert set.intersection(*map(set, given)) <= set(label) <= set.union(*map(set, given))
        assert (source, bool(label) or [] in given) == ("votes", True)
    elif given:
        assert (label in given, source) == (True, "votes")
    elif machines and (name not in SUBTOPICS or source):
        assert (label in machines, source, confidence) == (True, "machine", None)
    else:
        assert (label, source) == (None, None)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(24))
def test_any_history_is_read_and_exported_by_the_rules(service, project, seed):
    history, stored = History(seed, FORMS[seed % len(FORMS)]), service.store.tasks(7)
    service.store.projects.change(7, label_config=config_of(history.questions))
    for _ in range(3):
        for _ in range(50):
            history.step()
        stored.delete(sorted(set(stored.ids()) - set(history.tasks)))
        stored.save(read(history))

    cells, snapshot = exported(history), service.store.snapshot(service.store.projects.get(7))

    origins = {each.id: each.origin for each in snapshot.annotations}
    assert origins == {i: history.facts[i].origin for i in origins}
    assert len(origins) == sum(len(task["annotations"]) for task in history.tasks.values())
    for task_id, by_question in cells.items():
        for name, (label, *more) in by_question.items():
            if name in SUBTOPICS and by_question["topic"][0] != name:
                assert label is None, "the form hides it"
            else:
                check_label(history.facts_of(task_id), name, label, *more)

    by_people = {
        (task_id, name): cell
        for task_id, by_question in cells.items()
        for name, cell in by_question.items()
        if cell[1] in ("votes", "review")
    }
    learnt = {
        (task_id, q.name): comparable(q.name, q.exported(label))
        for q in snapshot.config.questions
        for task_id, label in snapshot.form.training(q).labels.items()
    }
    assert learnt == {key: cell[0] for key, cell in by_people.items()}
    assert stored.tally(snapshot.config, 600).labelled == len({task_id for task_id, _ in by_people})

    tasks = history.payloads()
    for task in tasks:
        task.annotations = [a for a in task.annotations if history.facts[a.id].origin not in COPIES]
    without_machines = exported(history, tasks)
    assert by_people == {(i, name): without_machines[i][name] for i, name in by_people}


def test_the_export_is_at_least_as_right_as_the_majority_for_each_kind_of_question():
    right, by_majority = defaultdict(int), defaultdict(float)
    for seed in range(4):
        history = History(seed, list(CONTROLS), accuracy=0.85)
        for number in range(150):
            task = history.import_task(votes=number % 2)
            for person in history.pick.sample(PEOPLE, 1 + number % 3):
                history.answer(task, person)
        for task_id, by_question in exported(history).items():
            for name in ("topic", "tags", "stars", "where", "names"):
                truth = history.truth[task_id][name]
                right[name] += by_question[name][0] == truth
                votes = votes_on(history.facts_of(task_id), name)
                by_majority[name] += majority_is_right(votes, truth)
    # About 60 of each question's 600 tasks are ties, whose lots have a deviation of 4.
    assert all(right[name] >= by_majority[name] - 8 for name in right), (right, by_majority)
    assert sum(right.values()) >= sum(by_majority.values())


@pytest.mark.parametrize("editor", [ADMIN, REVIEWER, PEOPLE[3]])
def test_a_decision_that_someone_updates_counts_for_what_is_filled_in(editor):
    history = History(0, ["topic", "tags", "stars"], accuracy=1)
    task = history.import_task(votes=0)
    history.truth[task["id"]] |= {"topic": "food", "tags": ["long"], "stars": 1}
    for person in PEOPLE[:3]:
        history.answer(task, person)
    history.decide(task, "topic")
    decision = task["annotations"][-1]
    decision |= {"updated_by": editor, "updated_at": decision["created_at"] + timedelta(minutes=1)}
    decision["result"] += result_of({"stars": 5}, ["stars"])

    cells = {name: (c[0], c[1], c[3]) for name, c in exported(history)[task["id"]].items()}

    assert cells["tags"] == (["long"], "votes", 3)
    assert cells["stars"] == ((1, "votes", 4) if editor in PEOPLE else (5, "review", 3))
    assert read(history)[0].annotations[-1].origin != Origin.DECISION, "so Undo leaves it alone"


def test_imports_and_machines_that_know_one_question_say_nothing_of_another():
    history = History(0, ["topic", "tags"], accuracy=1)
    voted, imported, copied = (history.import_task(votes) for votes in (2, 1, 0))
    history.copy_prediction(copied)
    for task in (voted, imported, copied):
        for annotation in task["annotations"]:
            annotation["result"] = result_of({"topic": "food"}, ["topic"])
    history.truth[voted["id"]]["tags"] = ["urgent"]
    history.answer(voted)

    tags = [cells["tags"] for cells in exported(history).values()]

    assert [(label, votes) for label, _, _, votes in tags] == [
        (["urgent"], 1),
        (None, 0),
        (None, 0),
    ]


@pytest.mark.parametrize("is_asked", [False, True])
def test_the_review_list_and_the_tally_see_an_imports_blank_only_if_it_was_asked(
    service, project, monkeypatch, is_asked
):
    history = History(0, ["topic", "tags"], accuracy=1)
    voted, other = (history.import_task(votes=1) for _ in range(2))
    voted["annotations"][0]["result"] = result_of({"topic": "food"}, ["topic"])
    other["annotations"][0]["result"] = result_of({"tags": ["long"] * is_asked}, ["tags"])
    history.truth[voted["id"]]["tags"] = ["urgent"]
    history.answer(voted)
    config, stored = read_config(config_of(history.questions)), service.store.tasks(7)
    stored.save(read(history))
    reader = SimpleNamespace(
        config=config,
        tasks_with_ids=lambda _: history.payloads()[:1],
        read=lambda task: read(history, [task])[0],
    )
    monkeypatch.setattr(listing, "FreshReader", lambda *_: reader)
    crowds = SimpleNamespace(crowds=[SimpleNamespace(annotators=[])])
    monkeypatch.setattr(listing, "ProjectReport", lambda **_: crowds)
    doubt = listing.LabelToReview(voted["id"], "tags", "disputed", ["urgent"], 0.5, [], 0.5)

    [item] = listing._items(service, 7, [doubt])
    tally = stored.tally(config, 600)

    assert [choice.label for choice in item.choices] == [["urgent"], []][: 1 + is_asked]
    assert (tally.labelled, tally.blanks) == ((2, 0) if is_asked else (1, 1))


def test_the_models_labels_also_make_an_answer_that_the_form_allows():
    history = History(0, ["topic", "sport", "food"])
    task_id = history.import_task(votes=0)["id"]
    guesses = {
        "topic": Guess("food", 0.8),
        "sport": Guess("solo", 0.9),
        "food": Guess("", 0.5, "sweet", 0.25),
    }
    assert exported(history, guesses={task_id: guesses})[task_id] == {
        "topic": ("food", "model", 0.8, 0),
        "sport": (None, "model", 0.8, 0),
        "food": ("sweet", "model", 0.2, 0),
    }
