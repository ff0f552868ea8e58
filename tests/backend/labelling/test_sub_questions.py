"""Which sub-questions a form shows, and what follows for labels and pre-labels."""

from itertools import permutations

import pytest

from label_ranker.labelling.config import read_config
from label_ranker.questions.base import NOT_ASKED
from tests.support.results import region

AB = '<Choice value="a" alias="A"/><Choice value="b"/>'
BRANCHES = f'<Choice value="x" alias="X">{AB}</Choice><Choice value="y">{AB}</Choice>'
TREE = f'<Taxonomy name="top" toName="t">{BRANCHES}</Taxonomy>'
ONE_PATH = TREE.replace("toName", 'maxUsages="1" toName')
NESTED = f'<Choices name="top" toName="t" allowNested="true">{BRANCHES}</Choices>'


def view(*tags):
    return read_config(f'<View><Text name="t" value="$text"/>{"".join(tags)}</View>')


def choices(name, attributes=""):
    return f'<Choices name="{name}" toName="t" {attributes}>{AB}</Choices>'


def when(parent, values="", state="selected"):
    return f'visibleWhen="choice-{state}" whenTagName="{parent}" whenChoiceValue="{values}"'


def inside(condition, control):
    return f"<View {condition}>{control}</View>"


def answers(**chosen):
    return [region(name, choices=[value]) for name, value in chosen.items()]


def prelabelled(config, **labels):
    return [each["from_name"] for each in config.result(labels, {"text": "Al is here"})]


TOP, SUB = choices("top"), choices("sub")


@pytest.mark.parametrize(
    ("parent", "sub", "showing", "hiding"),
    [
        (TOP, inside(when("top", "a"), SUB), "A", "b"),
        (TOP, choices("sub", when("top", "c,A")), "A", "b"),
        (TOP, choices("sub", when("top", "a, b")), "A", "b"),
        (TOP, inside(when("top"), SUB), "b", None),
        (TOP, inside(when("top", "a", "unselected"), SUB), "b", "A"),
        (TOP, inside(when("top", "a", "unselected"), SUB), None, "A"),
        (TOP, inside(when("", "a"), SUB), "b", None),
        (TOP, choices("sub", when("", "a")), "A", "b"),
        (TOP, inside(when("", "", "unselected"), SUB), None, "b"),
        (TOP, inside('whenChoiceValue="b"', SUB), "b", "A"),
        (choices("top", 'choice="multiple"'), inside(when("top", "b"), SUB), ["A", "b"], ["A"]),
        (TREE, inside(when("top", "a"), SUB), ["X > b", "y > A"], ["X > b"]),
        (TREE, inside(when("top"), SUB), ["y"], []),
        (ONE_PATH, inside(when("top", "x"), SUB), "X", "X > A"),
        (NESTED, inside(when("top", "b"), SUB), "y > b", "y > A"),
    ],
)
def test_a_sub_question_follows_its_parents_answer(parent, sub, showing, hiding):
    config = view(sub, parent)
    top, question = config.in_asking_order
    for label, is_shown in ((showing, True), (hiding, False)):
        given = {} if label is None else {"top": label}
        annotation = (top.result(label, {}) if given else []) + answers(sub="b")

        assert config.is_shown(question, given) is is_shown
        assert ("sub" in prelabelled(config, sub="b", **given)) is is_shown
        for reader in (config, config.narrowed("sub", "")):
            assert reader.labels(annotation)["sub"] == ("b" if is_shown else NOT_ASKED)


def test_nested_sub_questions_are_asked_after_their_parents_in_any_config_order():
    controls = TOP, choices("sub", when("top", "a")), choices("leaf", when("sub", "b"))
    for order in permutations(controls):
        config = view(*order)
        assert [question.name for question in config.in_asking_order] == ["top", "sub", "leaf"]
        assert prelabelled(config, top="A", sub="b", leaf="b") == ["top", "sub", "leaf"]
        assert prelabelled(config, top="b", sub="b", leaf="b") == ["top"]
        assert not config.is_shown(config.in_asking_order[2], {"top": "b", "sub": "b"})


def test_an_answer_left_in_a_hidden_question_is_dropped():
    tags = choices("tags", 'choice="multiple"')
    spans = '<Labels name="spans" toName="t"><Label value="PER"/></Labels>'
    config = view(TOP, inside(when("top", "a"), SUB + tags + spans))
    left = [*answers(sub="b", tags="b"), region("spans", start=0, end=2, labels=["PER"])]

    hidden, shown = (config.labels(answers(top=top) + left) for top in "bA")

    assert hidden == {"top": "b", "sub": NOT_ASKED, "tags": [], "spans": []}
    assert shown == {"top": "A", "sub": "b", "tags": ["b"], "spans": [[0, 2, "PER"]]}


def test_a_shown_sub_question_without_an_answer_has_no_label():
    config = view(TOP, inside(when("top", "a"), SUB))
    assert config.labels(answers(top="A")) == {"top": "A"}
    assert config.labels(answers(top="b")) == {"top": "b", "sub": NOT_ASKED}
    assert config.labels([]) == {}


@pytest.mark.parametrize("parent", ["top", ""])
def test_a_sub_question_counts_as_shown_if_its_parent_is_not_read(parent):
    sub = inside(when(parent), SUB)
    narrowed = view(TOP, sub).narrowed("sub", "")
    per_task = view(choices("top", 'value="$options"'), sub)
    for config in (narrowed, per_task):
        assert config.is_shown(config.questions[0], {})
        assert prelabelled(config, sub="b") == ["sub"]
        assert config.labels(answers(top="A", sub="b")) == {"sub": "b"}
    assert per_task.labels(answers(other="A")) == {"sub": NOT_ASKED}


def test_a_rating_ignores_a_condition_of_its_own():
    config = view(TOP, f'<Rating name="stars" toName="t" {when("top", "a")}/>')
    assert prelabelled(config, top="b", stars="3") == ["top", "stars"]


def test_a_class_that_the_config_has_lost_shows_no_prelabel():
    assert prelabelled(view(TOP, inside(when("top"), SUB)), top="gone", sub="b") == []


def test_circles_and_long_chains_of_conditions_are_read():
    circle = view(choices("top", when("sub")), choices("sub", when("top")))
    assert circle.labels(answers(top="b", sub="b")) == {"top": "b", "sub": "b"}

    chain = view(*(choices(f"q{n}", when(f"q{n + 1}")) for n in range(2_000)), choices("q2000"))
    assert chain.is_shown(chain.questions[0], {f"q{n}": "b" for n in range(2_001)})
