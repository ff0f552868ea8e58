import pytest

from label_ranker.label_studio.config import UnsupportedConfig, read_config

QUESTION = '<Choices name="q" toName="t"><Choice value="a"/><Choice value="b"/></Choices>'
TEXT = '<Text name="t" value="$text"/>'


def view(*tags):
    return f"<View>{''.join(tags)}</View>"


def test_only_shown_fields_are_read():
    config = read_config(
        view('<Header value="By $meta.author:"/>', TEXT, '<Table name="r" value="$row"/>', QUESTION)
    )
    data = {
        "text": " Hello ",
        "meta": {"author": "A", "answer": "a"},
        "row": {"age": 3, "job": None},
        "label": "a",
    }
    assert config.values(data) == {"meta.author": "A", "text": "Hello", "row.age": "3"}
    assert config.missing_fields({"text": "", "row": {"age": 0}}) == ["meta.author", "text"]


def test_half_a_surrogate_pair_can_be_stored():
    assert read_config(view(TEXT, QUESTION)).values({"text": "a\ud83d"}) == {"text": "a?"}


def test_the_first_single_choice_question_is_learnt():
    multiple = QUESTION.replace('name="q"', 'name="tags" choice="multiple"')
    assert read_config(view(TEXT, multiple, f"<View>{QUESTION}</View>")).question == "q"


@pytest.mark.parametrize(
    ("result", "label"),
    [
        ([{"from_name": "q", "value": {"choices": ["a"]}}], "a"),
        ([{"from_name": "x", "value": {"choices": ["a"]}}, {"type": "relation"}], None),
        ([{"from_name": "q", "value": {"choices": []}}], None),
        ([{"from_name": "q", "value": {"choices": ["a", "b"]}}], None),
        ([{"from_name": "q", "value": {"choices": [1]}}], "1"),
        ([{"from_name": "q", "value": {"choices": [["a", "b"]]}}], "a > b"),
        (["junk"], None),
        (None, None),
    ],
)
def test_a_result_gives_its_class_or_none(result, label):
    assert read_config(view(TEXT, QUESTION)).label(result) == label


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        ("", "well-formed"),
        ("<View>", "well-formed"),
        ('<!DOCTYPE v [<!ENTITY e "$text">]>' + view(TEXT, QUESTION), "well-formed"),
        (view(TEXT), "single-choice"),
        (view(TEXT, QUESTION.replace("toName", 'perRegion="true" toName')), "single-choice"),
        (view(TEXT, QUESTION.replace("toName", 'value="$options" toName')), "single-choice"),
        (view('<Image name="t" value="$image"/>', QUESTION), "Text or Table"),
        (view('<Header value="$id"/><HyperText name="t" value="$h"/>', QUESTION), "Text or Table"),
        (view(TEXT.replace("/>", ' valueType="url"/>'), QUESTION), "not as a URL"),
    ],
)
def test_an_unsupported_config_names_what_it_lacks(xml, cause):
    with pytest.raises(UnsupportedConfig, match=cause):
        read_config(xml)
