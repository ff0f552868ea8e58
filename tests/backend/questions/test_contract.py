"""What every entry in the table of kinds of question must do."""

import json

import pytest

from label_ranker import Learner
from label_ranker.labelling.config import read_config
from label_ranker.labelling.snapshot import LabelSnapshot
from label_ranker.questions import QUESTION_KINDS
from tests.support.saving import assert_same_answers, saved_and_loaded
from tests.support.stored import answer

OPTIONS = '<Choice value="a"/><Choice value="b"/><Choice value="c"/>'
# For each kind's tag: its attributes, its content, and two labels as the export writes them.
FORMS = {
    "choices": [("", OPTIONS, "a", "b"), ('choice="multiple"', OPTIONS, ["a", "c"], [])],
    "taxonomy": [('maxUsages="1"', f'<Choice value="top">{OPTIONS}</Choice>', "top > a", "top")],
    "rating": [("", "", 1, 5)],
    "labels": [("", '<Label value="a"/>', [{"start": 0, "end": 5, "label": "a"}], [])],
}
TASKS = [{"x": f"{['alpha beta', 'gamma delta'][n % 2]} n{n}"} for n in range(24)]


@pytest.fixture(
    params=[(kind, n) for kind in QUESTION_KINDS for n in range(len(FORMS.get(kind.kind, [])))],
    ids=lambda p: f"{p[0].kind}-{p[1]}",
)
def case(request):
    kind, number = request.param
    attributes, content, *exported = FORMS[kind.kind][number]
    control = f'<{kind.kind} name="q" toName="t" {attributes}>{content}</{kind.kind}>'
    xml = f'<View><Text name="t" value="$x"/>{control}</View>'
    (question,) = read_config(xml).questions
    assert type(question) is kind
    return xml, question, exported


@pytest.mark.parametrize("kind", QUESTION_KINDS, ids=lambda kind: kind.kind)
def test_it_has_a_sample_form(kind):
    assert FORMS.get(kind.kind), f"Add a sample of {kind.kind!r} to FORMS."


def test_a_label_comes_back_from_the_export_from_json_and_from_a_result(case):
    _, question, exported = case
    labels = [question.from_exported(each) for each in exported]

    assert [question.exported(label) for label in labels] == exported
    assert json.loads(json.dumps(labels)) == labels
    assert [question.label(question.result(label, TASKS[0])) for label in labels] == labels
    assert len({question.text(label) for label in labels}) == 2
    assert all(question.offers(name) for label in labels for name in question.classes(label))


@pytest.mark.parametrize(
    "junk",
    [
        None,
        3,
        "a",
        [None],
        [{"from_name": "q", "value": 3}],
        [{"from_name": "q", "value": {"x": 1}}],
    ],
)
def test_a_broken_result_holds_no_class(case, junk):
    assert case[1].label(junk) in (None, [])
    assert case[1].from_exported({"a": junk}) is None


def test_a_slip_is_outvoted(case):
    xml, question, exported = case
    labels = [question.from_exported(each) for each in exported]
    votes = [
        answer(task, person, labels[(task + (person == task)) % 2])
        for task in range(12)
        for person in (1, 2, 3)
    ]
    found = LabelSnapshot(read_config(xml), votes).form.consensus(question).labels
    assert found == {task: labels[task % 2] for task in range(12)}


def test_it_is_learnt_ranked_by_and_saved(case, tmp_path):
    xml, _, exported = case
    learner = Learner(TASKS, xml, text_features="tfidf")
    for position in range(16):
        learner.teach(position, {"q": exported[position % 2]})

    answers = learner.predict()[16:]

    assert [each["q"][0] for each in answers] == exported * 4
    assert sorted(learner.rank()) == list(range(16, 24))
    model = saved_and_loaded(learner, xml, tmp_path / "model.npz")
    assert_same_answers(model.predict(TASKS[16:]), answers)
