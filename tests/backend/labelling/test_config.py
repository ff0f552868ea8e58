"""Which questions and fields a config has, and what its results mean."""

import pytest

from label_ranker.labelling.config import read_config
from label_ranker.labelling.tags import UnsupportedConfig
from tests.support.results import region

AB = '<Choice value="a"/><Choice value="b"/>'
QUESTION = f'<Choices name="q" toName="t">{AB}</Choices>'
TEXT = '<Text name="t" value="$text"/>'
BRANCHES = f'<Choice value="x">{AB}</Choice><Choice value="y">{AB}</Choice>'
TREE = f'<Taxonomy name="q" toName="t">{BRANCHES}</Taxonomy>'
SPANS = '<Labels name="q" toName="t"><Label value="PER"/></Labels>'
STARS = '<Rating name="q" toName="t"/>'


def view(*tags):
    return read_config(f"<View>{''.join(tags)}</View>")


def with_attribute(tag, attribute):
    return tag.replace("toName", f"{attribute} toName", 1)


MULTIPLE = with_attribute(QUESTION, 'choice="multiple"')
ALIASED = QUESTION.replace('<Choice value="a"/>', '<View><Choice value="a" alias="A"/></View>')


@pytest.mark.parametrize(
    ("control", "value", "label"),
    [
        (QUESTION, {"choices": ["a"]}, "a"),
        (QUESTION, {"choices": ["removed"]}, "removed"),
        (QUESTION, {"choices": [1]}, "1"),
        (QUESTION, {"choices": []}, None),
        (QUESTION, {"choices": ["a", "b"]}, None),
        (ALIASED, {"choices": ["A"]}, "A"),
        (ALIASED, {"choices": ["a"]}, "A"),
        (MULTIPLE, {"choices": ["b", "a"]}, ["a", "b"]),
        (MULTIPLE, {"text": ["a"]}, []),
        (TREE, {"taxonomy": [["x", "a"], ["y", "a"]]}, ["x > a", "y > a"]),
        (with_attribute(TREE, 'maxUsages="1"'), {"taxonomy": [["y"]]}, "y"),
        (STARS, {"rating": 4.0}, "4"),
        (STARS, {"rating": 0}, None),
        (SPANS, {"labels": ["PER"], "start": 2, "end": 5}, [[2, 5, "PER"]]),
        (SPANS, {"labels": ["PER"], "start": "/p[1]", "end": 5}, []),
    ],
)
def test_a_result_gives_its_label(control, value, label):
    assert view(TEXT, control).labels([region("q", **value)]).get("q") == label


@pytest.mark.parametrize(
    ("control", "label"),
    [
        (ALIASED, "A"),
        (MULTIPLE, ["a", "b"]),
        (TREE, ["x", "y > a"]),
        (STARS, "5"),
        (SPANS, [[0, 2, "PER"]]),
    ],
)
def test_a_label_survives_being_a_prelabel(control, label):
    config = view(TEXT, control)
    assert config.labels(config.result({"q": label}, {"text": "Al is here"})) == {"q": label}


@pytest.mark.parametrize(
    ("control", "label"), [(QUESTION, "c"), (STARS, "6"), (SPANS, [[0, 2, "LOC"]])]
)
def test_a_class_that_the_config_has_lost_is_no_prelabel(control, label):
    assert view(TEXT, control).result({"q": label}, {}) == []


@pytest.mark.parametrize(
    "control",
    [
        with_attribute(QUESTION, 'perRegion="true"'),
        with_attribute(QUESTION, 'value="$options"'),
        QUESTION.replace('"a"', '"$first"'),
        f'<Repeater on="$rows">{QUESTION}</Repeater>',
        SPANS.replace('"t"', '"image"'),
        '<TextArea name="q" toName="t"/>',
    ],
)
def test_other_controls_are_named_and_leave_room_for_scores(control):
    config = view(TEXT, '<Image name="image" value="$image"/>', control)
    assert (config.questions, config.unlearnt[0][0], config.takes_scores) == ((), "q", True)


def test_a_price_is_an_option_and_no_field():
    config = view(TEXT, QUESTION.replace('"a"', '"$5"'))
    assert ([f.name for f in config.fields], list(config.questions[0].options)) == (
        ["text"],
        ["$5", "b"],
    )


def test_audio_is_learnt_only_with_vectors():
    config = view('<Audio name="t" value="$clip"/>', QUESTION)
    assert (len(config.questions), config.learnt) == (1, ())
    assert config.narrowed("", "vector").learnt == config.questions


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        ("", "well-formed"),
        ("<View>", "well-formed"),
        (f'<!DOCTYPE v [<!ENTITY e "$text">]><View>{TEXT}</View>', "well-formed"),
        ("<View></View>", "shows no task data"),
        ("<View>" * 2000 + "</View>" * 2000, "more than 100 deep"),
    ],
)
def test_an_unsupported_config_names_what_it_lacks(xml, cause):
    with pytest.raises(UnsupportedConfig, match=cause):
        read_config(xml)


def test_a_heading_neither_hides_an_image_nor_turns_a_price_into_a_field():
    config = view('<Header value="Is $image worth $5?"/><Image name="t" value="$image"/>')
    assert [(field.name, field.kind.name) for field in config.fields] == [("image", "image")]
