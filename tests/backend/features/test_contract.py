"""What every entry in the table of kinds of data must do, and that a new one needs nothing else."""

import sys
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.preprocessing import normalize

from label_ranker import Learner
from label_ranker.demo.data import digit_image
from label_ranker.features.encoding import Encoder
from label_ranker.labelling.config import read_config
from label_ranker.labelling.data_kinds import DATA_KINDS, OPAQUE, DataKind
from tests.support.saving import assert_same_answers, saved_and_loaded

DIGITS = load_digits(n_class=2)


def words(n):
    return f"{['alpha beta gamma delta', 'one two three four'][n % 2]} n{n}"


# For each kind, the value of task n. Its class is n % 2.
VALUES = {
    "text": words,
    "HTML": lambda n: f"<p>{words(n)}</p>",
    "dialogue": lambda n: [{"author": "A", "text": words(n)}],
    "list": lambda n: [{"id": 1, "title": words(n)}],
    "table": lambda n: {"size": n % 2 * 100 + n, "colour": ["red", "blue"][n % 2]},
    "image": lambda n: digit_image(DIGITS.images[DIGITS.target == n % 2][n]),
    "vector": lambda n: np.array([n % 2, 1 - n % 2, n / 100]),
    "media": lambda n: f"https://example.com/{words(n)}.mp3?token={n}",
}


def form(tag):
    return f'<View><{tag} name="t" value="$x"/><Choices name="q" toName="t"/></View>'


def assert_learnt_and_saved(value, xml, path, **options):
    tasks = [{"x": value(n)} for n in range(16)]
    learner = Learner([*tasks, {"x": ""}], xml, text_features="tfidf", **options)
    for position in range(10):
        learner.teach(position, {"q": "ab"[position % 2]})

    *answers, blank = learner.predict()[10:]

    assert [each["q"][0] for each in answers] == ["a", "b"] * 3
    assert (blank, learner.rank()[-1]) == ({}, 16)
    assert_same_answers(saved_and_loaded(learner, xml, path).predict(tasks[10:]), answers)


@pytest.mark.parametrize("kind", DATA_KINDS, ids=lambda kind: kind.name)
def test_each_of_its_tags_shows_it(kind):
    assert all(read_config(form(tag)).fields[0].kind is kind for tag in kind.tags)
    assert [each.name for each in DATA_KINDS].count(kind.name) == 1


@pytest.mark.parametrize("kind", DATA_KINDS, ids=lambda kind: kind.name)
def test_it_is_read_encoded_learnt_from_and_saved(kind, tmp_path):
    assert kind.name in VALUES, f"Add a sample of {kind.name!r} to VALUES."
    value, path = VALUES[kind.name], tmp_path / "model.npz"
    if kind is OPAQUE:  # Nothing is learnt from file names, but they still give an order.
        learner = Learner([{"x": value(n)} for n in range(6)], form(kind.tags[0]))
        assert {position % 2 for position in learner.rank(2)} == {0, 1}
    elif kind.tags:
        assert_learnt_and_saved(value, form(kind.tags[0]), path)
    else:
        assert_learnt_and_saved(value, form("audio"), path, embedding_field="x")


@dataclass(frozen=True)
class Loudness:
    mean: float

    def matrix(self, encoded):
        return normalize(np.array([[each[0] - self.mean, 1] for each in encoded], np.float32))


class LoudnessEncoder(Encoder):
    """A made-up encoder of sound, which is its own `Encoders` too."""

    name = "loudness"
    saved_parts = (Loudness,)

    def __init__(self, pretrained):
        pass

    def encode(self, files):
        return [bytes([max(file)]) for file in files]

    def fit(self, encoded):
        return Loudness(float(np.mean([each[0] for each in encoded])))

    def choose(self, options):
        return self, None

    def restore(self, fitted):
        return self


def test_a_new_kind_takes_one_module_and_one_entry(monkeypatch, tmp_path):
    module = SimpleNamespace(Encoders=LoudnessEncoder)
    monkeypatch.setitem(sys.modules, "label_ranker.features.sound", module)
    DATA_KINDS.insert(0, DataKind("sound", ("sound",), file_encoder="sound"))
    try:
        assert_learnt_and_saved(
            lambda n: bytes([0, n % 2 * 200 + n]), form("sound"), tmp_path / "m.npz"
        )
    finally:
        del DATA_KINDS[0]
