"""The figure and the advice, against the truth of simulated projects, wherever they are shown."""

import json
from pathlib import Path

import numpy as np
import pytest

from label_ranker.labelling.origins import Origin
from label_ranker.worker.review_job import review_is_due
from tests.support.crowds import features_of
from tests.support.simulated_project import SimulatedProject, choices
from tests.support.stored import answer, task

TASKS = 900
_RANDOM = np.random.default_rng(0)
TOPIC, TONE, COIN = (_RANDOM.integers(classes, size=TASKS) for classes in (4, 3, 2))
X = np.hstack([features_of(TOPIC, apart=6), features_of(TONE, apart=1.8, seed=1)])


def as_said(truth, classes, right=0.97):
    """By an annotator who otherwise picks any class."""
    random = np.random.default_rng(len(classes))
    said = np.where(random.random(TASKS) < right, truth, random.integers(len(classes), size=TASKS))
    return [classes[number] for number in said]


SAID = {"topic": as_said(TOPIC, "abcd"), "tone": as_said(TONE, "xyz"), "coin": as_said(COIN, "lr")}
CONTROLS = {
    "topic": choices("topic", "abcd"),
    "tone": choices("tone", "wxyz"),
    "coin": choices("coin", "lr"),
}


@pytest.fixture
def simulate(service, read):
    def start(*names, more="", said=None, **options):
        labels = {name: SAID[name] for name in names} | (said or {})
        controls = "".join(CONTROLS[name] for name in names) + more
        return SimulatedProject(service, controls, X, labels, **options)

    return start


def test_an_easy_question_does_not_speak_for_a_hard_one(simulate, read):
    project = simulate("topic", "tone", target=0.8, random_share=0.3)
    project.label_in_our_order(200)
    project.review()

    status = read.status()
    topic, tone = status["questions"]
    for question in (topic, tone):
        figure = question["learning"]["accuracy"]
        assert figure["low"] <= project.true_accuracy(question["name"]) <= figure["high"]
        assert question["labelled_tasks"] == sum(question["classes"].values()) == 200
    assert (topic["unseen_classes"], tone["unseen_classes"]) == ([], ["w"])
    assert (status["classes"], status["unseen_classes"]) == (topic["classes"], [])
    assert topic["learning"]["advice"] == "target met"
    overall = status["learning"]
    assert (overall["advice"], overall["held_back_by"]) == ("keep going", "tone")
    assert overall["accuracy"] == overall["curve"][-1] == tone["learning"]["accuracy"]

    weakest, page, metrics = overall["accuracy"]["accuracy"], read.page(), read.metrics()
    assert f"About {weakest:.0%} right For tone" in page
    assert "Can we stop? Keep going 'tone' is the furthest behind" in page
    assert read.client.get("/admin/projects/7").text.count("<polyline") == 2
    assert read.printed().count("Model:  about") == 2
    assert metrics["accuracy"] == metrics["question_accuracy", "tone"] == weakest
    assert metrics["question_accuracy", "topic"] > 0.9


def test_a_sub_question_is_judged_only_where_it_is_asked(simulate, read):
    shown = 'visibleWhen="choice-selected" whenTagName="topic" whenChoiceValue="a"'
    said = [
        coin if topic == "a" else ""
        for topic, coin in zip(SAID["topic"], SAID["coin"], strict=True)
    ]
    more = choices("side", "lr", shown)
    project = simulate("topic", more=more, said={"side": said}, target=0.7, random_share=0.5)
    project.label_in_our_order(240, batch=60)
    project.review()

    status = read.status()
    side = status["questions"][1]
    figure = side["learning"]["accuracy"]
    assert figure["low"] <= project.true_accuracy("side", among=bool) <= figure["high"]
    assert figure["high"] < project.true_accuracy("side")
    assert side["labelled_tasks"] == status["classes"]["a"]
    assert (status["learning"]["advice"], status["learning"]["held_back_by"]) == (
        "keep going",
        "side",
    )


def test_a_question_with_no_model_holds_the_advice_back(simulate, read):
    more, said = choices("flag", "ny"), {"flag": ["n"] * TASKS}
    project = simulate("topic", more=more, said=said, target=0.7, random_share=0.5)
    project.label_in_our_order(80, batch=40)
    project.review()

    status = read.status()
    assert status["questions"][0]["learning"]["advice"] == "target met"
    assert (status["learning"]["advice"], status["learning"]["accuracy"]) == ("keep going", None)
    assert "'flag' is the furthest behind. Every label so far is the same" in read.printed()
    assert "accuracy" not in read.metrics()


def test_the_advice_names_what_only_people_can_answer(simulate, read):
    more = '<TextArea name="summary" toName="t"/>'
    project = simulate("topic", "tone", more=more, control="topic", target=0.7, random_share=0.5)
    project.label_in_our_order(80, batch=40)
    project.review()

    assert "Target met, for what is learnt" in read.page()
    assert "target met, for what is learnt" in read.page("/admin")
    assert "This leaves out 'tone', 'summary'" in read.printed()


def test_the_figure_is_about_the_tasks_that_are_left_and_goes_with_them(simulate, read):
    project = simulate("tone", tasks=200, random_share=0.3)
    project.label_in_our_order(160, batch=40)
    project.review()
    assert "only about the 40 tasks that are left of 200" in read.page()
    assert "may be lower on new data" in read.printed()

    project.label_in_our_order(40, batch=40)
    project.review()
    learning = read.status()["learning"]
    assert (learning["accuracy"], learning["curve"], learning["advice"]) == (None, [], "none")
    assert "% right" not in read.printed() + read.page() + read.page("/admin")
    assert "accuracy" not in read.metrics()

    # Too few to change the pool by a quarter, but they are all that is unlabelled.
    project.grow_to(215)
    assert read.status()["learning"]["accuracy"] is None
    project.review()
    assert "no figure. 15 tasks were added or reopened" in read.printed()
    assert "only 15 tasks are left" in read.page()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("past", "share", "cause"),
    [
        ("none", 0.1, "too few of those"),
        ("old labels", 0.1, "350 labels are from before the project was connected"),
        ("old labels", 0.3, "350 labels are from before the project was connected"),
        ("an import", 0.2, "120 tasks were added"),
        ("another button", 0.2, "none of the last 50 labelled tasks"),
    ],
)
def test_with_no_figure_it_says_why_and_how_many_labels_it_takes(
    simulate, read, past, share, cause
):
    project = simulate("topic", tasks=400 if past == "an import" else TASKS, random_share=share)
    if past == "old labels":
        project.label(range(350), age=3600)
    elif past == "another button":
        project.label(range(50))
    elif past == "an import":
        project.label_in_our_order(80, batch=40)
        project.review()
        assert read.status()["learning"]["accuracy"]
        project.grow_to(520)
    else:
        project.label_in_our_order(20)
    project.review()

    needed = read.status()["learning"]["labels_needed"]
    for said in (read.printed(), read.page()):
        assert cause in said
        assert f"about {needed} more labelled tasks" in said
    project.label_in_our_order(needed - 12)
    project.review()
    learning = read.status()["learning"]
    assert learning["accuracy"] is None
    assert learning["labels_needed"] <= 24
    for _ in range(2):
        project.label_in_our_order(12)
        project.review()
    assert read.status()["learning"]["accuracy"]


def test_the_figure_does_not_outlive_a_machine_taking_the_easy_tasks(simulate, read, service):
    project = simulate("topic", tasks=400, target=0.7, random_share=0.5)
    project.label_in_our_order(80, batch=40)
    project.review()
    left = sorted(set(range(400)) - service.store.tasks(7).closed_ids())

    def label_by_machine(task_ids):
        copies = [answer(i, 1, "a", origin=Origin.MACHINE) for i in task_ids]
        service.store.tasks(7).save([task(each.task_id, "some text", each) for each in copies])
        project.review()

    label_by_machine(left[:40])
    assert read.status()["learning"]["advice"] == "target met"
    label_by_machine(left[40:200])
    assert "no figure. Many tasks were deleted, or labelled outside our order" in read.printed()
    assert read.status()["learning"]["advice"] == "keep going"


@pytest.mark.parametrize("origin", [Origin.MACHINE, Origin.PERSON])
def test_random_places_that_a_machine_or_the_task_table_took_test_nothing(
    simulate, read, service, origin
):
    slots, tasks = service.store.slots(7), service.store.tasks(7)
    project = simulate("topic", tasks=500, target=0.7, random_share=0.5, retrain="manual")
    project.label_in_our_order(80, batch=40)
    left = sorted(set(range(500)) - tasks.closed_ids())
    slots.append(left)
    slots.mark_random({i: i % 2 == 0 for i in left})
    slots.record({i: (i, 0.5 + i / 10_000) for i in left})
    project.review()
    assert read.status()["learning"]["advice"] == "target met"

    taken = [
        answer(i, 1, "", origin=origin)._replace(labels={"topic": SAID["topic"][i]})
        for i in left[-130:]
    ]
    tasks.save([task(each.task_id, "some text", each) for each in taken])
    project.review()

    assert "no figure. Many tasks were deleted, or labelled outside our order" in read.printed()


def test_tasks_that_come_back_or_in_were_never_tested(simulate, read, service):
    project, tasks = (
        simulate("topic", tasks=500, target=0.8, random_share=0.5),
        service.store.tasks(7),
    )
    closed = range(350, 500)
    tasks.save([task(i, "some text", answer(i, 1, "a", origin=Origin.MACHINE)) for i in closed])
    project.label_in_our_order(120, batch=40)
    project.review()
    before = read.status()["learning"]
    assert before["advice"] == "target met"

    project.grow_to(540)
    project.review()
    learning = read.status()["learning"]
    assert learning["accuracy"]["low"] == pytest.approx(before["accuracy"]["low"] * 230 / 270)
    assert learning["advice"] != "target met"

    tasks.save([task(i) for i in closed])
    project.review()
    assert "no figure. 150 tasks were added or reopened" in read.printed()


def test_an_order_that_is_not_live_needs_a_retrain_to_test_new_tasks(simulate, read, service):
    project = simulate("topic", tasks=400, random_share=0.5, retrain="manual")
    project.label_in_our_order(40)
    project.review()
    project.grow_to(600)
    project.review()
    project.label_in_our_order(40)
    project.review()
    assert "Retrain, to draw anew" in read.printed()

    service.store.projects.change(7, retrain_ranked=1)
    project.review()
    project.label_in_our_order(40)
    project.review()
    assert read.status()["learning"]["accuracy"]["tasks"] <= 20


def test_a_model_at_chance_gets_a_note_and_its_neighbour_none(simulate, read):
    project = simulate("topic", "coin")
    project.label(range(150), age=3600)
    project.review()

    [note] = read.status()["notes"]
    assert "the model for 'coin' does no better than chance" in note
    assert note in read.page()
    assert note in read.printed()


def test_the_first_versions_report_and_history_open_with_the_first_curve_kept(
    simulate, read, service
):
    """The file is what version 0.1.0 stored for this project, after 60 labels."""
    stored = json.loads(Path(__file__).with_name("first_review.json").read_text())
    project = simulate("topic", "tone", tasks=120, target=0.7, random_share=0.5)
    learnt = stored["history"]["learnt"]
    project.label([*learnt, *(i for i in range(120) if i not in learnt)][:60])
    project.review()
    service.store.reviews(7).save(**stored)
    first = stored["report"]["learning"]

    status = read.status()
    assert first["advice"] == status["questions"][0]["learning"]["advice"] == "target met"
    assert (status["learning"]["advice"], status["learning"]["held_back_by"]) == (
        "keep going",
        "tone",
    )
    assert "Keep going" in read.page()
    assert review_is_due(service.store, project.record, project.learner)

    # No slot says which tasks were random, so this curve can come only from the old history.
    project.review()
    assert read.status()["questions"][0]["learning"]["curve"] == first["curve"]
    assert not review_is_due(service.store, project.record, project.learner)

    other_data = stored["history"]["model"].replace("name='text'", "name='title'")
    service.store.reviews(7).save(history=stored["history"] | {"model": other_data})
    project.review()
    assert read.status()["questions"][0]["learning"]["curve"] == []
