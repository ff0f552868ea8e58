"""The token-level model of text spans."""

from itertools import product

import numpy as np
import pytest

from ranked_batch import Texts
from ranked_batch.spans import examples
from ranked_batch.spans.tokens import tokenise

pytestmark = pytest.mark.filterwarnings("error")


def marked(text, **words):
    return [
        (text.index(word), text.index(word) + len(word), label) for label, word in words.items()
    ]


TRIPS = list(product(["Ann Lee", "Bob", "Eve Ray", "Tom"], ["Oslo", "New York", "Rome"]))
STORIES = [f"😀 then {who} flew to {where} today" for who, where in TRIPS]
ANSWERS = {
    row: marked(STORIES[row], person=who, place=where) for row, (who, where) in enumerate(TRIPS)
}


def fitted(*more):
    """A model of the stories, and the row numbers of the other texts."""
    return Texts([*STORIES, *more]).fit(ANSWERS), np.arange(len(more)) + len(STORIES)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don't, Zoë!", ["Don", "'", "t", ",", "Zoë", "!"]),
        ("在Oslo工作", ["在", "Oslo", "工", "作"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("ที่นี่", ["ที่", "นี่"]),
        ("a\ud800\n", ["a", "\ud800"]),
        (" ", []),
    ],
)
def test_tokens_in_any_script(text, expected):
    starts, ends, _ = tokenise(text)

    assert [text[start:end] for start, end in zip(starts, ends, strict=True)] == expected


def test_new_names_are_found_by_their_context_at_code_point_offsets():
    text = "😀 then Kim Fox flew to Lima today"
    model, rows = fitted(text, "")

    (spans, confidence), empty = model.predict(rows)

    assert spans == marked(text, person="Kim Fox", place="Lima")
    assert 0 < confidence < model.predict([0])[0][1] <= 1
    assert empty == ([], 1)
    assert model.predict([]) == []


def test_neighbouring_spans_stay_apart_in_an_unspaced_script():
    spans = [(2, 4, "city"), (4, 6, "city")]
    model = Texts(["我去北京上海了"] * 6).fit(dict.fromkeys(range(5), spans))

    assert model.predict([5])[0][0] == spans


def test_doubt_follows_what_is_new_and_not_length():
    model, rows = fitted(STORIES[0], " ".join([STORIES[0]] * 200), "Paris met Zed", "")

    known, repeated, new, empty = model.uncertainty(rows)

    assert empty == 0 < known < new <= 1
    assert repeated < new
    assert model.uncertainty(rows[::-1]).tolist() == [empty, new, repeated, known]


def test_there_is_no_model_until_a_span_covers_some_text():
    texts = Texts(["one two", ""])

    assert texts.fit({}) is None
    assert texts.fit({0: [], 1: [(0, 3, "x")]}) is None
    assert texts.fit({0: [(3, 4, "x"), (1, 1, "x"), (50, 60, "x")]}) is None


def test_spans_may_overlap_cut_tokens_and_overrun():
    untidy = [(5, 99, "long"), (9, 11, "short")]
    model = Texts(["one two three"] * 5).fit(dict.fromkeys(range(5), untidy))

    assert model.predict([0])[0][0] == [(4, 13, "long")]


def test_an_empty_answer_teaches_as_far_as_it_is_trusted():
    texts = Texts(["see Ann run"] * 12)
    answers = {0: [(4, 7, "person")], **{row: [] for row in range(1, 12)}}
    distrust = dict.fromkeys(range(1, 12), 0.001)

    assert texts.fit(answers).predict([0])[0][0] == []
    assert texts.fit(answers, distrust).predict([0])[0][0] == answers[0]


def test_a_sample_of_tokens_keeps_rare_spans_and_the_total_weight(monkeypatch):
    monkeypatch.setattr(examples, "MOST_TOKENS", 50)

    sample = examples.make_examples([tokenise("a " * 1000)], [[(10, 15, "x")]], np.ones(1))

    assert len(sample.features) == 50
    assert sample.targets.sum(axis=0).tolist() == [3, 2, 3]
    assert sample.weights.sum() == pytest.approx(1000)


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda: Texts("abc"), "one string"),
        (lambda: Texts(["a", None]), "None at position 1"),
        (lambda: Texts(["a"]).fit({1: []}), "0 to 0; got 1"),
        (lambda: Texts(["a"]).fit({0: [(1, 0, "x")]}), r"\(1, 0, 'x'\) in row 0"),
        (lambda: Texts(["a"]).fit({0: [(0, 1)]}), r"\(start, end, label\)"),
        (lambda: Texts(["a"]).fit({0: []}, {0: 2}), "weights.*got 2"),
        (lambda: fitted()[0].uncertainty([-1]), "rows.*got -1"),
    ],
)
def test_bad_input_is_named(use, message):
    with pytest.raises(ValueError, match=message):
        use()
