"""A task is read as the editor shows it, and by nothing that the editor leaves out."""

from base64 import b64encode

import pytest

from label_ranker.label_studio.payloads import Task
from label_ranker.labelling.config import read_config
from label_ranker.labelling.decoding import Csv
from label_ranker.labelling.read_task import read_task

GOLD = {"gold": "a/secret"}
ROWS = [{"text": "A", "url": "a.png", **GOLD}, {"text": "B", "url": "b.png", **GOLD}]
SPANS = '<Labels name="q" toName="t"><Label value="PER"/></Labels>'
CHOICES = '<Choices name="q" toName="t"><Choice value="$5"/><Choice value="$1.5k"/></Choices>'


def view(tags):
    return read_config(f"<View>{tags}</View>")


def read(tags, data):
    state = {"is_labeled": False, "overlap": 1, "updated_at": "2027-01-01T00:00:00Z"}
    return read_task(Task(id=1, data=data, annotations=[], **state), view(tags))


def repeater(inner, on="$x", flag="{{idx}}"):
    return f'<Repeater on="{on}" indexFlag="{flag}">{inner}</Repeater>'


@pytest.mark.parametrize(
    ("tags", "value", "shown"),
    [
        (
            '<List name="t" value="$x"/><Ranker name="r" toName="t"/>',
            [{"id": 1, "title": "A", "body": "B", "html": "<i>C</i>", **GOLD}],
            ["A B C"],
        ),
        ('<List name="t" value="$x"/>', '[{"title": "A", "gold": 1}]', ["A"]),
        (
            '<Choices name="q" toName="t" value="$x"/>',
            [{"value": "A", "alias": "right", "hint": "B"}, {"value": "wrong", "html": "<b>C</b>"}],
            ["A B C"],
        ),
        (
            '<Taxonomy name="q" toName="t" value="$x"/>',
            [{"value": "A", "children": [{"value": "B", **GOLD}]}],
            ["A B"],
        ),
        ('<Chat name="t" value="$x"/>', [{"role": "user", "content": "Hi", **GOLD}], ["user Hi"]),
        ('<Paragraphs name="t" value="$x"/>', ROWS, ["A\nB"]),
        ('<Paragraphs name="t" value="$x"/>', ROWS[0], ["A"]),
        ('<Text name="t" value="$x"/>', ["A", GOLD], ["A"]),
        ('<Table name="t" value="$x" valueType="csv"/>', "a;b\n1;2,5\n", ["1", "2,5"]),
        (
            '<TimeSeries name="t" value="$x"><Channel column="y"/></TimeSeries>',
            {"y": [1], **GOLD},
            ["1"],
        ),
        ('<HyperText name="t"><p>By <b>us</b>: $x.text</p></HyperText>', ROWS[0], ["A"]),
        (
            '<Text value="$x.text"/><View style="display: none;"><Text value="$x.gold"/></View>',
            ROWS[0],
            ["A"],
        ),
        ('<View style="display:none"><Text name="t" value="$x"/></View>', "A", ["A"]),
        (repeater('<Text name="t{{idx}}" value="$x[{{idx}}].text"/>'), ROWS, ["A", "B"]),
        (repeater('<Header value="Row N: $x.N.text"/>', flag="N"), ROWS, ["A", "B"]),
        (
            repeater('<Image value="$x[{{idx}}].url"/><HyperText value="$x[{{idx}}].text"/>'),
            ROWS,
            ["a.png\nb.png", "A B"],
        ),
        (
            repeater(repeater('<Text value="$x[{{idx}}][{{n}}].text"/>', "$x[{{idx}}]", "{{n}}")),
            [ROWS, ROWS[:1]],
            ["A", "B", "A"],
        ),
        (
            repeater('<Text value="$x.text_{{idx}}"/>', on="$x.rows"),
            {"rows": [0], "text_0": "A", "text_1": "never shown"},
            ["A"],
        ),
    ],
)
def test_a_key_that_the_editor_does_not_show_is_not_read(tags, value, shown):
    assert list(read(tags, {"x": value, **GOLD}).shown.values()) == shown


@pytest.mark.parametrize(
    ("tags", "name"),
    [
        ('<Text name="t" value="$1st"/>', "1st"),
        ('<Text name="t" value="$0"/>', "0"),
        ('<Image name="t" value="$3d_view"/>', "3d_view"),
        ('<Header value="$2024"/>', "2024"),
        ('<Header value="First: $1st."/>', "1st"),
    ],
)
def test_a_name_may_start_with_a_digit(tags, name):
    assert read(tags, {name: "A"}).shown == {name: "A"}


def test_only_a_field_that_is_surely_one_can_be_missing():
    prices = '<Header value="$5"/><Header value="Pay $5.50, $2m or $10USD"/>' + CHOICES
    assert read(prices + '<Text name="t" value="$x"/>', {"x": "A"}).missing_field is None
    assert read(prices + '<Text name="t" value="$1st"/>', {"x": "A"}).missing_field == "1st"
    with_audio = view(prices + '<Audio name="t" value="$x"/>')
    assert (len(with_audio.questions), with_audio.learnt) == (1, ())


@pytest.mark.parametrize(
    ("encoding", "shown", "start"), [("base64unicode", " Zoë, Al", 6), ("base64", " ZoÃ«, Al", 7)]
)
def test_spans_count_the_characters_of_the_decoded_text(encoding, shown, start):
    tags = f'<Text name="t" value="$x" encoding="{encoding}"/><Header value="$x"/>{SPANS}'
    coded = b64encode(" Zoë, Al".encode()).decode()

    task = read(tags, {"x": f"{coded[:4]}\n{coded[4:]}"})

    assert task.shown == {"x": shown}
    (span,) = view(tags).result({"q": [[start, start + 2, "PER"]]}, task.shown)
    assert span["value"]["text"] == "Al"


def test_base64_may_lack_its_padding_and_is_missing_if_it_is_none():
    tags = '<HyperText name="t" value="$x" encoding="base64unicode"/>'
    assert read(tags, {"x": "PHA+SGk"}).shown == {"x": "Hi"}
    for wrong in ("plain words!", "é", "/w==", 5):
        assert read(tags, {"x": wrong}).missing_field == "x"


@pytest.mark.parametrize(
    ("resolver", "text", "cell"),
    [
        ("csv", "a,b\n1,2\n3,4", "1"),
        ("csv|column=b", 'a,b\r\n1,"x,\ny"\r\n', "x,\ny"),
        ("csv|column=1", "a\tb\n1\tx, y", "x, y"),
        ("csv|column=gone", "a,b\n1,2", "1"),
        ("csv|headless|column=1", "a,b\n1,2", "b"),
        ("csv;separator=||;column=b", "a||b\n1||x|y", "x|y"),
        ("csv|column=b", "a,b\n", ""),
    ],
)
def test_a_resolver_shows_one_cell_of_the_first_row(resolver, text, cell):
    assert Csv.named_in(resolver).cell(text) == cell


def test_two_resolvers_show_two_columns_of_one_file():
    tags = "".join(f'<Text name="{n}" value="$x" resolver="csv|column={n}"/>' for n in "ab")
    assert read(tags, {"x": "/1.csv"}).shown == {"x:a": "/1.csv", "x:b": "/1.csv"}
    cells = [field.cells_of_file("a,b,gold\n1,2,3") for field in view(tags).fields]
    assert cells == [{"x:a": "1"}, {"x:b": "2"}]


def test_nested_repeaters_make_a_limited_number_of_copies():
    flags = [f"{{{{i{depth}}}}}" for depth in range(20)]
    tags = f'<Text value="$y{"".join(flags)}"/>'
    for flag in flags:
        tags = repeater(tags, flag=flag)
    assert list(read(tags, {"x": [0] * 9, "y" + "0" * 20: "A"}).shown.values()) == ["A"]
