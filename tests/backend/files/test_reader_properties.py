"""The readers of configs, task data and results, on generated input."""

import json
from contextlib import suppress
from xml.sax.saxutils import quoteattr

import pytest
from hypothesis import given
from hypothesis import strategies as st

from label_ranker.base.storable import storable_result
from label_ranker.label_studio import payloads
from label_ranker.labelling.config import read_config
from label_ranker.labelling.read_task import read_task
from label_ranker.labelling.tags import UnsupportedConfig
from tests.support.strategies import AWKWARD, SCALARS, json_values, quick

NOW = "2027-01-01T00:00:00Z"
TEXT = '<Text name="t" value="$text"/>'
# By kind of question: its tag, its attributes, its description and whether a label is a list.
KINDS = {
    "single": ("Choices", {}, "choices", False),
    "multiple": ("Choices", {"choice": "multiple"}, "choices, multiple", True),
    "nested": ("Choices", {"allowNested": "true"}, "choices", False),
    "taxonomy": ("Taxonomy", {}, "taxonomy, multiple", True),
    "one path": ("Taxonomy", {"maxUsages": "1"}, "taxonomy", False),
    "rating": ("Rating", {}, "rating", False),
    "spans": ("Labels", {}, "text spans", True),
}
NAMES = st.lists(
    st.text("ab <&\"'é字😀,", min_size=1, max_size=3), min_size=1, max_size=3, unique=True
)


def tag(name, attributes, inner=""):
    written = "".join(f" {key}={quoteattr(value)}" for key, value in attributes.items())
    return f"<{name}{written}>{inner}</{name}>"


def control(kind, name, names):
    """Its XML, and by class what the editor stores for it."""
    spelling, attributes, _, _ = KINDS[kind]
    inner = "".join(tag("Label" if kind == "spans" else "Choice", {"value": n}) for n in names)
    stored = {n: n for n in names}
    if kind == "rating":
        inner, attributes = "", {"maxRating": str(len(names))}
        stored = {str(stars + 1): stars + 1 for stars in range(len(names))}
    elif kind in ("nested", "taxonomy", "one path"):
        inner = tag("Choice", {"value": "Top", "alias": "T"}, inner)
        stored = {"T": ["T"]} | {f"T > {n}": ["T", n] for n in names}
    return tag(spelling, {"name": name, "toName": "t", **attributes}, inner), stored


ODD_TAGS = st.sampled_from(
    ["View", "Text", "Image", "choices", "Choice", "Taxonomy", "Rating", "Labels", "Repeater"]
)
ODD_ATTRIBUTES = st.dictionaries(
    st.sampled_from(["value", "alias", "maxRating", "visibleWhen", "whenChoiceValue", "xmlns"]),
    st.sampled_from(["", "t", "$text", "$a[1].b", "$", "²", "٣", "9" * 5000, "choice-selected"]),
    max_size=2,
).map(lambda some: some | {"name": "q", "toName": "t"})
ODD_XML = st.recursive(
    st.builds(tag, ODD_TAGS, ODD_ATTRIBUTES),
    lambda inner: st.builds(
        tag, ODD_TAGS, ODD_ATTRIBUTES, st.lists(inner, max_size=3).map("".join)
    ),
    max_leaves=4,
)
DAMAGE = (
    AWKWARD | st.text(max_size=5) | st.sampled_from(["&e;", "&#0;", "<!DOCTYPE a>", "<![CDATA["])
)


@pytest.mark.slow
@quick(150)
@given(ODD_XML, DAMAGE, st.integers(0, 200))
def test_any_text_is_a_config_or_is_unsupported(inner, damage, place):
    xml = f"<View>{TEXT}{inner}</View>"
    assert read_config(xml).fields[0].name == "text"
    for text in (damage, inner, xml[:place] + damage + xml[place:], xml[:place]):
        with suppress(UnsupportedConfig):
            assert read_config(text).read_fields


@quick(40)
@given(st.lists(st.tuples(st.sampled_from(list(KINDS)), NAMES, st.integers(0, 2)), max_size=4))
def test_a_config_gives_the_questions_that_it_holds(drawn):
    xml, expected = TEXT, []
    for number, (kind, names, depth) in enumerate(drawn):
        own, stored = control(kind, f"q{number}", names)
        xml += "<View>" * depth + own + "</View>" * depth
        expected.append((f"q{number}", KINDS[kind][2], stored))

    questions = read_config(f"<View>{xml}</View>").questions

    assert [(q.name, q.description, q.options) for q in questions] == expected


@pytest.mark.parametrize("kind", KINDS)
@quick(20)
@given(NAMES, st.data())
def test_a_result_comes_back_from_its_label(kind, names, data):
    xml, stored = control(kind, "q", names)
    config, text = read_config(f"<View>{TEXT}{xml}</View>"), "Zoë 😀 is here"
    classes = st.sets(
        st.sampled_from(list(stored)), min_size=1, max_size=3 if KINDS[kind][3] else 1
    )
    chosen, key = [stored[name] for name in sorted(data.draw(classes))], KINDS[kind][0].lower()
    values = [{key: chosen[0] if kind == "rating" else chosen}]
    if kind == "spans":
        starts = sorted(data.draw(st.sets(st.integers(0, 9), min_size=1, max_size=len(chosen))))
        values = [
            {"start": start, "end": start + 3, "text": text[start : start + 3], key: [name]}
            for start, name in zip(starts, chosen, strict=False)
        ]
    result = [{"from_name": "q", "to_name": "t", "type": key, "value": value} for value in values]

    again = config.result(config.labels(result), {"text": text})

    assert [{k: v for k, v in region.items() if k != "id"} for region in again] == result


def assert_storable(value):
    text = json.dumps(value, allow_nan=False, ensure_ascii=False)
    assert b"\\u0000" not in text.replace("\\\\", "").encode()


def task_with(value, result=None, number=None):
    return payloads.Task(
        id=1,
        data={"text": value},
        is_labeled=True,
        overlap=1,
        updated_at=NOW,
        annotations=[{"id": 1, "result": result, "lead_time": number, "updated_at": NOW}],
        predictions=[{"id": 1, "task": 1, "score": number, "model_version": "m", "result": result}],
    )


ALL_KINDS = f"<View>{TEXT}{''.join(control(kind, kind, ['a'])[0] for kind in KINDS)}</View>"
KEYS = ["choices", "taxonomy", "rating", "labels"]


@quick(150)
@given(json_values(st.sampled_from(["from_name", "value", *KEYS])), SCALARS, st.floats())
def test_any_result_gives_labels_that_can_be_stored_and_shown(junk, end, number):
    config = read_config(ALL_KINDS)
    values = [junk, *(dict.fromkeys(KEYS, v) | {"start": 0, "end": end} for v in (junk, [junk]))]
    regions = [[{"from_name": k, "origin": junk, "value": v} for k in KINDS] for v in values]
    for result in (junk, [junk], *regions):
        task = read_task(task_with("text", result, number), config, "m")
        assert_storable([task.annotations, task.score])
        labels = task.annotations[0].labels
        assert_storable(config.result(labels, task.shown))
        for question in (q for q in config.questions if q.name in labels):
            assert question.text(labels[question.name])
            assert_storable(question.exported(labels[question.name]))


SHOWN = ["Text", "HyperText", "Paragraphs", "Table", "List", "Image", "Audio"]


@quick(150)
@given(json_values())
def test_any_task_data_gives_text_that_can_be_stored(value):
    configs = [read_config(tag(name, {"value": "$text"})) for name in SHOWN]
    for config in (*configs, read_config(ALL_KINDS), configs[0].narrowed("", "text")):
        task = read_task(task_with(value), config)
        assert_storable(task.shown)
        assert bool(task.shown) != (task.missing_field == "text")


def nested(depth):
    value = []
    for _ in range(depth):
        value = [value, "x"]
    return value


def test_a_prelabel_that_cannot_be_stored_is_not_copied():
    for value in (float("nan"), "a\0", "\\\0", "\ud800", nested(100_000)):
        assert storable_result([{"value": value}]) == []
    plain = [{"value": ["é😀", 1.5, r"C:\u0000"]}]
    assert storable_result(plain) == plain


@pytest.mark.parametrize("name", SHOWN)
def test_deep_data_and_results_are_read_as_far_as_the_limit(name):
    deep = nested(5_000)
    result = [{"from_name": k, "origin": deep, "value": dict.fromkeys(KEYS, deep)} for k in KINDS]
    config = read_config(ALL_KINDS.replace("<Text ", f"<{name} "))

    task = read_task(task_with(deep, result), config, "m")

    assert "".join(task.shown.values()).count("x") == (8 if name == "Image" else 32)
    assert task.annotations[0].labels["multiple"] == ["x"]
