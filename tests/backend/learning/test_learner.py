"""`Learner` as a notebook uses it."""

import doctest
import re

import numpy as np
import pandas as pd
import pytest

from label_ranker import Learner
from label_ranker.errors import Problem
from label_ranker.learning import learner as module
from tests.support.examples import TOPICS, texts
from tests.support.simulated_project import choices

EXAMPLES = texts(80)
TASKS = [{"text": text} for text in EXAMPLES.items]
TOPIC = choices("topic", TOPICS)
SUB_QUESTION = choices(
    "game",
    ["indoors", "outdoors"],
    'visibleWhen="choice-selected" whenTagName="topic" whenChoiceValue="sport"',
)
NAMES = '<Labels name="names" toName="t"><Label value="place"/></Labels>'


def form(controls=TOPIC):
    return f'<View><Text name="t" value="$text"/>{controls}</View>'


def new_learner(tasks=TASKS, controls=TOPIC, **options):
    return Learner(tasks, form(controls), text_features="tfidf", **options)


def taught(learner, positions):
    for position in positions:
        learner.teach(position, {"topic": EXAMPLES.labels[position]})
    return learner


def test_the_example_in_its_docstring_holds():
    result = doctest.testmod(module)
    assert result.attempted
    assert not result.failed


def test_the_loop_of_ranking_and_teaching_learns_the_rest():
    learner, asked = new_learner(), []
    assert learner.predict() == [{}] * len(TASKS)
    for _ in range(4):
        asked += learner.rank(6)
        taught(learner, asked)

    answers = [each["topic"] for each in learner.predict()]

    assert len(set(asked)) == 24
    assert [answers[i] for i in asked] == [(EXAMPLES.labels[i], 1.0) for i in asked]
    assert np.mean([answers[i][0] == EXAMPLES.labels[i] for i in learner.rank()]) > 0.8
    assert sorted(asked + learner.rank()) == list(range(len(TASKS)))


def test_among_limits_the_choice_and_not_the_pool():
    learner, among = taught(new_learner(), range(10)), np.arange(0, 80, 2)
    best = learner.rank(1)[0]

    assert sorted(learner.rank(among=among)) == list(range(10, 80, 2))
    assert learner.rank(1, among=[best, *among]) == [best]
    assert learner.rank(5, among=[]) == []


def test_the_seed_fixes_the_order():
    first, again, other = (new_learner(strategy="random", seed=s).rank(10) for s in (1, 1, 2))
    assert first == again != other


def test_a_data_frame_with_blanks_and_its_own_index_is_read_by_position():
    frame = pd.DataFrame([{"text": np.nan}, *TASKS, {"text": " "}], index=range(500, 582))
    learner, plain = new_learner(frame), taught(new_learner(), range(8))
    for position in np.arange(8):
        learner.teach(position + 1, {"topic": np.str_(EXAMPLES.labels[position])})

    assert learner.rank() == [position + 1 for position in plain.rank()] + [0, 81]
    assert learner.predict() == [{}, *plain.predict(), {}]


def test_a_label_can_be_corrected_and_a_question_answered_later():
    learner = new_learner(controls=TOPIC + SUB_QUESTION)
    learner.teach(0, {"topic": "food"})
    assert learner.predict()[0] == {"topic": ("food", 1.0), "game": (None, 1.0)}

    learner.teach(0, {"topic": "sport", "game": None})
    assert learner.predict()[0] == {"topic": ("sport", 1.0)}

    learner.teach(0, {"game": "indoors"})
    assert learner.predict()[0] == {"topic": ("sport", 1.0), "game": ("indoors", 1.0)}


def test_a_sub_question_gets_no_answer_where_its_parents_answer_hides_it():
    learner = new_learner(controls=TOPIC + SUB_QUESTION)
    # Only sport is taught about the sub-question, so its model has an answer for every task.
    sport = [i for i, label in enumerate(EXAMPLES.labels) if label == "sport"][:6]
    for number, position in enumerate(sport):
        learner.teach(position, {"topic": "sport", "game": ["indoors", "outdoors"][number % 2]})
    taught(learner, [EXAMPLES.labels.index("food")])

    answers = learner.predict()

    assert {each["game"][0] for each in answers if each["topic"][0] == "food"} == {None}
    assert {each["game"][0] for each in answers if each["topic"][0] == "sport"} > {"indoors"}


@pytest.mark.parametrize(
    ("position", "labels", "message"),
    [
        (80, {"topic": "food"}, "80 is no task's position: there are 80 tasks"),
        (-1, {"topic": "food"}, "-1 is no task's position"),
        (True, {"topic": "food"}, "True is no task's position"),
        (0, "food", "must be a dict by question"),
        (0, {"subject": "food"}, "the config has 'topic', 'names'"),
        (0, {"topic": "Food"}, "has no class 'Food'. It has 'sport', 'food'"),
        (0, {"topic": ["food"]}, "is no label for 'topic' (choices)"),
        (0, {"topic": ""}, "is no label for 'topic'"),
        (0, {"names": [{"start": 3, "end": 1, "label": "place"}]}, "is no label for 'names'"),
        (
            0,
            {"topic": "food", "names": [{"start": 0, "end": 999, "label": "place"}]},
            "past the text",
        ),
    ],
)
def test_a_bad_label_is_named_and_nothing_of_it_is_learnt(position, labels, message):
    learner = new_learner(controls=TOPIC + NAMES)
    with pytest.raises(Problem, match=re.escape(message)):
        learner.teach(position, labels)
    assert len(learner.rank()) == len(TASKS)


@pytest.mark.parametrize(
    ("tasks", "config", "options", "message"),
    [
        (TASKS[0], form(), {}, "Give a list of tasks"),
        (["a text"], form(), {}, "tasks[0] must be a dict with the field 'text'"),
        ([*TASKS, {"txt": "a"}], form(), {}, "tasks[80] must be a dict with the field 'text'"),
        ([{"text": b"a text"}], form(), {}, "tasks[0] has bytes as its text 'text'"),
        (TASKS, "<View>", {}, "not plain, well-formed XML"),
        (TASKS, None, {}, "config must be a labelling config's XML"),
        (TASKS, form(), {"votes": 3}, "A Learner has no option 'votes'; it takes strategy"),
        (TASKS, form(), {"strategy": "best"}, "Unknown strategy 'best'"),
        (TASKS, form(), {"control": "mood"}, "'mood' is no question that can be learnt"),
        (
            [{"i": "no.png"}],
            '<View><Image name="i" value="$i"/></View>',
            {},
            "tasks[0] cannot be read",
        ),
    ],
)
def test_bad_input_is_named(tasks, config, options, message):
    with pytest.raises(Problem, match=re.escape(message)):
        Learner(tasks, config, **options)


def test_a_classifier_that_refuses_the_data_is_an_error_and_not_replaced():
    learner = taught(new_learner(estimator="GaussianNB"), range(10))
    with pytest.raises(Problem, match="cannot use this data"):
        learner.rank(3)


def test_with_no_tasks_there_is_nothing_to_rank():
    learner = new_learner([])
    assert learner.rank(3) == learner.predict() == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"count": -1}, "count must be a whole number, 0 or more; got -1"),
        ({"count": 2.5}, "count must be a whole number"),
        ({"among": 5}, "Give a list of positions; got 5"),
        ({"chosen": None}, "Give a list of positions; got None"),
        ({"chosen": [80]}, "80 is no task's position"),
        ({"barred": ["a"]}, "'a' is no task's position"),
        ({"barred": pd.Series([False, True])}, "False is no task's position"),
    ],
)
def test_a_bad_argument_of_rank_is_named(arguments, message):
    with pytest.raises(Problem, match=re.escape(message)):
        new_learner().rank(**arguments)


def test_a_series_is_read_as_a_task_a_table_or_a_vector():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 3)), columns=list("abc"))
    rows = [row for _, row in frame.iterrows()]
    config = f'<View><Table name="t" value="$row"/>{TOPIC}</View>'

    def order(cells, as_task=dict, **options):
        return Learner([as_task({"row": cell}) for cell in cells], config, **options).rank()

    as_table = order(frame.to_dict("records"))
    assert order(rows) == order(rows, pd.Series) == as_table
    assert order(frame.iloc[[i]] for i in range(30)) == as_table
    as_vectors = order(frame.to_numpy(), embedding_field="row")
    assert order(map(pd.Series, frame.to_numpy()), embedding_field="row") == as_vectors


def test_numbered_classes_are_read_from_a_column_with_blanks():
    learner = new_learner(controls=choices("grade", ["1", "2.0"]))
    for position, labels in pd.DataFrame({"grade": [1, 2, None]}).iterrows():
        learner.teach(position, labels)

    assert learner.predict()[:2] == [{"grade": ("1", 1.0)}, {"grade": ("2.0", 1.0)}]
    assert 2 in learner.rank()


def test_a_sub_question_is_answered_where_a_taught_parent_shows_it():
    learner = new_learner(controls=TOPIC + SUB_QUESTION)
    for position, topic in enumerate(EXAMPLES.labels[:40]):
        learner.teach(position, {"topic": topic, "game": "indoors" if topic == "sport" else None})
    shown, hidden = [i for i in range(40, 80) if EXAMPLES.labels[i] == "food"][:2]
    assert learner.predict()[shown]["game"][0] is learner.predict()[hidden]["game"][0] is None

    learner.teach(shown, {"topic": "sport"})
    learner.teach(hidden, {"game": "outdoors"})

    assert learner.predict()[shown]["game"][0] in ("indoors", "outdoors")
    assert learner.predict()[hidden]["game"] == ("outdoors", 1.0)
