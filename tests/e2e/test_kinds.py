"""Projects with other questions and other data than one choice about a text."""

import json
import random

from label_ranker.demo.data import Examples, choice
from tests.support.examples import images, texts
from tests.support.results import region

MIXED = """<View><HyperText name="page" value="$mail.body"/><Text name="line" value="$line"/>
<Choices name="topic" toName="page"><View><Choice value="Sport" alias="sport"/></View>
<Choice value="food"/><Choice value="money"/><Choice value="travel"/></Choices>
<View visibleWhen="choice-selected" whenTagName="topic" whenChoiceValue="Sport">
<Choices name="team" toName="page"><Choice value="home"/><Choice value="away"/></Choices></View>
<Taxonomy name="tree" toName="page"><Choice value="fun"><Choice value="other"/></Choice>
<Choice value="duty"><Choice value="other"/></Choice></Taxonomy>
<Rating name="stars" toName="page" maxRating="3"/>
<Labels name="who" toName="line"><Label value="PER"/></Labels></View>"""
BOXES = """<View><Image name="item" value="$item"/>
<RectangleLabels name="box" toName="item"><Label value="digit"/></RectangleLabels></View>"""
AUDIO = """<View><Audio name="item" value="$item"/>
<Choices name="label" toName="item"><Choice value="low"/><Choice value="high"/></Choices></View>"""


def true_result(topic, name):
    is_fun = topic in ("sport", "travel")
    return [
        region("topic", "page", choices=[topic]),
        *[region("team", "page", choices=["home" if name < "C" else "away"])] * (topic == "sport"),
        region("tree", "page", taxonomy=[["fun" if is_fun else "duty", "other"]]),
        region("stars", "page", rating=3 if is_fun else 1),
        region("who", "line", labels=["PER"], start=9, end=9 + len(name), text=name),
    ]


def values(result):
    return {each["from_name"]: each["value"] for each in result}


def test_several_kinds_of_question_are_learnt_prelabelled_and_exported(
    project_with, people, tmp_path
):
    examples = texts(100)
    names = random.Random(0).choices(["Ada", "Boris", "Chen", "Dana"], k=100)
    results = list(map(true_result, examples.labels, names, strict=True))
    tasks = [
        {
            "data": {
                "mail": {"body": f"<p>{text}</p><script>x</script>"},
                "line": f"😀 We met {name} today",
            },
            "annotations": [{"result": result}] * (number < 90),
        }
        for number, (text, name, result) in enumerate(
            zip(examples.items, names, results, strict=True)
        )
    ]
    project = project_with(MIXED, tasks)
    truth = dict(zip(project.truth, results, strict=True))

    printed = project.connect("--prelabel")

    assert "'tree' (taxonomy, multiple)" in printed
    served = [person.next_task(project.id) for person in people]
    assert [task["id"] for task in served] == project.queue()[:5]
    shown = [values(task["predictions"][0]["result"]) for task in served]
    wanted = [values(truth[task["id"]]) for task in served]
    for question in ("topic", "tree", "stars", "who"):
        pairs = [(a.get(question), b.get(question)) for a, b in zip(shown, wanted, strict=True)]
        assert sum(a == b for a, b in pairs) >= 3, pairs
    assert all(("team" in each) == (each["topic"]["choices"] == ["sport"]) for each in shown)
    crowds = {crowd["question"]: crowd for crowd in project.status()["more_crowds"]}
    assert crowds["tree"]["classes"].keys() == {"fun > other", "duty > other"}

    project.cli("export", "--predict", "--output", tmp_path / "all.json")
    rows = json.loads((tmp_path / "all.json").read_text())
    span = {"start": 9, "end": 9 + len(names[0]), "label": "PER", "text": names[0]}
    assert rows[0]["label"]["who"] == [span]
    assert {row["label"]["stars"] for row in rows} == {1, 3}
    assert rows[-1]["source"]["topic"] == "model"

    assert "This config has 'topic'" in project.cli("connect", "--control", "x", succeeds=False)
    assert "Learns 'stars' (rating) from" in project.connect("--control", "stars", "--no-prelabel")
    assert project.settings()["show_collab_predictions"] is False
    assert [row["result"] for row in project.our_rows()] == [[]] * 10


def test_a_class_that_is_added_or_renamed_costs_no_label(new_project, people):
    examples = texts(16)
    project = new_project(examples)
    project.connect()
    for task_id in list(project.truth)[:8]:
        people[0].submit(task_id, project.truth[task_id])
    project.settle()
    classes = project.status()["classes"]

    options = '<Choice value="food" alias="cooking"/><Choice value="pets"/>'
    project.change(label_config=examples.label_config.replace('<Choice value="food"/>', options))
    for task_id, label in zip(list(project.truth)[8:], ["cooking", "pets"], strict=False):
        people[0].submit(task_id, label)
    project.settle()

    classes |= {"cooking": classes.pop("food") + 1, "pets": 1}
    assert project.status()["classes"] == classes
    assert people[1].next_task(project.id)["id"] == project.queue()[0]


def test_images_are_learnt_from_and_one_that_cannot_be_read_is_named_and_last(new_project, people):
    some = images(30)
    items = ["/data/upload/1/gone.png", *some.items]
    project = new_project(Examples("Images", items, ["", *some.labels], are_images=True))
    gone = min(project.truth)

    printed = project.connect()

    order = project.queue()
    assert (len(order), order[-1]) == (31, gone)
    assert f"task {gone} ('item': " in printed
    assert [project.label_next(people[0]), "descriptor" in printed] == [order[0], False]


def test_another_models_scores_order_boxes_that_we_cannot_learn(project_with, people):
    project = project_with(BOXES, [{"data": {"item": item}} for item in images(24).items])
    project.change(show_collab_predictions=False)
    assert "Ranks by coverage of 'item' (image)" in project.connect()
    unsure = project.queue()[-4:]

    rows = [
        {
            "task": i,
            "model_version": "detector",
            "result": [],
            "score": 0.2 if i in unsure else 0.97,
        }
        for i in project.truth
    ]
    project.admin.call("POST", f"/api/projects/{project.id}/import/predictions", json=rows)
    project.audit()
    project.cli("retrain", "--wait")

    assert set(project.queue()[:4]) == set(unsure)
    assert people[0].next_task(project.id)["id"] in unsure
    assert "needs a question" in project.cli("connect", "--prelabel", succeeds=False)


def test_own_vectors_serve_audio(project_with, tmp_path):
    heights = [-9, -8, -7, -6, 6, 7, 8, 9, -10, 10, 0.1, 11, -11]
    vectors = [[height, 1.0] for height in heights]
    vectors[9:12] = str(vectors[9]), " ".join(map(str, vectors[10])), [1, 2, 3]
    tasks = [
        {
            "data": {"item": f"/clips/{number}.wav", "vector": vector},
            "annotations": [{"result": choice("low" if height < 0 else "high")}] * (number < 8),
        }
        for number, (height, vector) in enumerate(zip(heights, vectors, strict=True))
    ]
    project = project_with(AUDIO, tasks)
    ids = list(project.truth)

    assert "only its file names" in project.cli("connect", typed="n\n", succeeds=False)
    refusal = project.cli("export", "--predict", "-o", tmp_path / "labels.csv", succeeds=False)
    assert "will never bring one: its tasks show only audio" in refusal
    assert "The first has" in project.cli("connect", "--embedding-field", "v", succeeds=False)
    printed = project.connect("--embedding-field", "vector")

    assert f"task {ids[11]} (its field 'vector' has 3 numbers, not 2)" in printed
    assert (project.queue()[0], project.queue()[-1]) == (ids[10], ids[11])
