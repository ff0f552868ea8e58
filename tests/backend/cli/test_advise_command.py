import csv
import json
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock
from xml.etree import ElementTree

import numpy as np
import pytest
from click.testing import CliRunner

from label_ranker.cli import main
from label_ranker.features.texts import Encoders
from label_ranker.options.table import Options
from label_ranker.reports.advice_picture import draw_reliability
from label_ranker.reports.advice_report import AdviceReport
from label_ranker.reports.advice_text import advice_lines
from ranked_batch import ESTIMATORS, SIMILARITIES, advise
from ranked_batch.advice.contest import Recommendation
from ranked_batch.simulation.statistics import Interval
from tests.support.examples import texts

LABELS = np.arange(30) % 2
POINTS = (np.eye(2)[LABELS] + 0.5 * np.random.default_rng(0).random((30, 2))).round(3)


@pytest.fixture(autouse=True)
def in_scratch_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module", autouse=True)
def only_quick_estimators():
    with pytest.MonkeyPatch.context() as patch:
        for name in ("trees", "logistic", "multinomial-nb"):
            patch.delitem(ESTIMATORS, name)
        yield


@pytest.fixture(scope="module")
def advice():
    return advise(POINTS, LABELS, workers=1)


def run(labels, *options):
    with Path("data.csv").open("w", newline="") as file:
        rows = ([*point, label] for point, label in zip(POINTS, labels, strict=True))
        csv.writer(file).writerows([["x", "y", "label"], *rows])
    return CliRunner().invoke(main, ["advise", "data.csv", "--workers", "1", *options])


def text(advice, labels=LABELS, **parts):
    changed = {name: replace(getattr(advice, name), **fields) for name, fields in parts.items()}
    report = AdviceReport("data.csv", labels, ["a", "b", "c"], replace(advice, **changed))
    return " ".join(" ".join(advice_lines(report)).split())


def test_it_opens_with_the_advice_and_ends_with_options_that_simulate_takes():
    result = run(["a", "b"] * 15)
    estimator, similarity, *_, options = (line.split() for line in result.stdout.splitlines())
    assert (estimator[0], similarity[0]) == ("Estimator:", "Similarity:")
    assert options[1::2] == ["ranked-batch", estimator[1], similarity[1]]
    assert "30 labelled rows are few" in result.stdout
    assert Path("data-reliability.png").read_bytes().startswith(b"\x89PNG")
    quick = ["--judge", "knn", "--splits", "2", "--workers", "1", "--no-plot"]
    assert CliRunner().invoke(main, ["simulate", "data.csv", *quick, *options]).exit_code == 0


def test_json_holds_every_figure_and_warns_of_labels_that_cannot_be_learnt():
    result = run(["[red]\x1b[2Jx"] * 24 + ["b"] * 6, "--json", "--no-plot")
    document = json.loads(result.stdout)
    assert set(document["estimators"]) == set(ESTIMATORS)
    assert set(document["similarities"]) == set(SIMILARITIES)
    assert sum(document["estimators"]["knn"]["bins"]["share"]) == pytest.approx(1)
    assert r"always answering '[red]\x1b[2Jx' (80.0%)" in document["caveats"][0]
    assert not document["factorial"]["beats_guessing"]
    assert not list(Path().glob("*.png"))


def test_only_the_texts_that_it_uses_get_sentence_vectors(monkeypatch):
    encoder, _ = Encoders("unused").choose(Options(text_features="tfidf"))
    watched = Mock(wraps=encoder)
    monkeypatch.setattr(Encoders, "choose", lambda self, name: (watched, None))
    examples = texts(200)
    rows = [["text", "label"], *zip(examples.items, examples.labels, strict=True)]
    rows[1:161] = ([item, ""] for item in examples.items[:160])
    Path("texts.csv").write_text("\n".join(map(",".join, rows)))

    result = CliRunner().invoke(main, "advise texts.csv --json --no-plot --workers 1")

    assert set(watched.encode.call_args.args[0]) == set(examples.items[160:])
    assert json.loads(result.stdout)["estimators"]["rocchio"]["accuracy"] > 0.7


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        (["a", "b", ""] * 10, [], "at least 30 labelled rows; got 20"),
        (["a"] * 30, [], "all rows have the same label"),
        (["a", "b"] * 15, ["--plot", "data.csv"], "would overwrite data.csv"),
    ],
)
def test_it_says_why_it_cannot_advise(labels, options, message):
    result = run(labels, *options)
    assert result.exit_code == 1
    assert message in result.stderr


def test_ties_and_every_doubt_about_the_choice_are_spelt_out(advice):
    scores = {"knn": 0.8, "rocchio": 0.5, "gaussian-nb": 0.9}
    said = text(
        advice,
        estimators={
            "choice": Recommendation("knn", ["gaussian-nb"], ["rocchio"], ["rocchio"]),
            "macro_f1": scores,
            "accuracy": scores,
            "more_accurate": ["gaussian-nb"],
        },
        impact={
            "estimator_gain": Interval(0.03, 0.01, 0.05),
            "similarity_gain": Interval(-0.02, -0.03, -0.01),
            "gain_over_random": Interval(-0.02, -0.03, -0.01),
        },
    )
    assert said.startswith("Estimator: knn (tied with gaussian-nb)")
    assert "the estimator gains 3.0 points and the similarity loses 2.0 points" in said
    assert "knn (80.0% right) is clearly less accurate than gaussian-nb (90.0%)" in said
    assert "rocchio would win, but its macro-F1 (50.0%) is clearly below" in said
    assert "clearly worse than a random order" in said


def test_a_sample_is_stated(advice):
    assert "sample" not in text(advice)
    said = text(advice, np.append(LABELS, [2, -1]))
    assert "31 labelled rows in 3 classes" in said
    assert "a sample of 30 from the 2 largest classes" in said


def test_the_picture_shows_a_file_name_as_it_is(advice):
    name = r"$\frac$ <b> & co.csv"
    draw_reliability(AdviceReport(name, LABELS, ["a", "b"], advice), Path("plot.svg"))
    words = "".join(ElementTree.parse("plot.svg").getroot().itertext())
    assert name in words
    assert f"{advice.estimator} (recommended)" in words
