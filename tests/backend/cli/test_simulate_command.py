import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from click.testing import CliRunner

from label_ranker.cli import main
from label_ranker.features.texts import Encoders
from label_ranker.features.texts.tfidf import TfidfEncoder
from label_ranker.reports.simulation_picture import draw_simulation
from label_ranker.reports.simulation_report import SimulationReport
from label_ranker.reports.simulation_text import simulation_lines
from ranked_batch.simulation.plan import Plan
from ranked_batch.simulation.run import Curves, Simulation

QUICK = "--judge rocchio --estimator rocchio --budget 16 --splits 4 --workers 1"
SIZES = np.arange(10, 101, 10)
RISING = np.linspace(0.5, 0.86, len(SIZES))


@pytest.fixture(autouse=True)
def in_scratch_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def run(labels, options="", name="data.csv"):
    places = np.unique(labels, return_inverse=True)[1]
    points = 9 * np.eye(4)[places] + np.random.default_rng(0).random((len(labels), 4))
    with Path(name).open("w", newline="") as file:
        rows = ([*point.round(3), label] for point, label in zip(points, labels, strict=True))
        csv.writer(file).writerows([[*"wxyz", "label"], *rows])
    return CliRunner().invoke(main, ["simulate", name, *QUICK.split(), *options.split()])


def report(curve, names=("a", "b"), recall=0.9):
    """Made-up curves, the same in every split."""
    labels = np.arange(1_000) % len(names)
    plan = Plan(np.arange(1_000), 700, 300, 100, 10, 0, SIZES, splits=3, seed=0)
    recalls = np.full((3, len(SIZES), len(names)), recall)
    curves = {
        name: Curves(np.tile(scores, (3, 1)), np.tile(scores, (3, 1)), recalls)
        for name, scores in (("mine", curve), ("random", RISING))
    }
    simulation = Simulation(plan, np.arange(len(names)), curves)
    return SimulationReport("data.csv", labels, list(names), "knn", "macro_f1", simulation)


def test_it_prints_the_verdict_first_and_draws_a_picture():
    result = run(["a", "b", "c", ""] * 20)
    assert result.exit_code == 0, result.output
    assert result.stdout.startswith("auto ")
    assert "having no label: 20." in " ".join(result.stdout.split())
    assert "4th quarter" in result.stdout
    assert Path("data-simulation.png").read_bytes().startswith(b"\x89PNG")


def test_json_holds_every_strategy_and_class():
    options = "--json --no-plot --strategy uncertainty,random --strategy ranked-batch --batch 3"
    document = json.loads(run(["a", "b", "c"] * 20, options).stdout)
    assert list(document["curves"]) == ["uncertainty", "ranked-batch", "random"]
    assert document["classes"] == {"a": 20, "b": 20, "c": 20}
    assert document["setting"]["batch"] == 3
    curves = document["curves"]["ranked-batch"]
    assert np.shape(curves["macro_f1"]) == (4, len(document["sizes"]))
    assert curves["recall"]["c"][-1] == 1
    whole = document["accuracy"]["parts"]["whole run"]
    lead = whole["areas"]["ranked-batch"]["mean"] - whole["areas"]["random"]["mean"]
    assert whole["tests"]["ranked-batch"]["random"]["gain"]["mean"] == pytest.approx(lead)
    assert not list(Path().glob("*.png"))


def test_only_a_sample_of_the_labelled_texts_is_encoded(monkeypatch):
    encoded = []

    class Recorder(TfidfEncoder):
        def encode(self, texts):
            encoded.extend(texts)
            return super().encode(texts)

    monkeypatch.setattr(Encoders, "choose", lambda *_: (Recorder(), None))
    kinds = [("cat", "cat"), ("dog", "dog"), ("open", "")] * 100
    rows = [f"this is note {n} about a {word},{label}" for n, (word, label) in enumerate(kinds)]
    Path("notes.csv").write_text("\n".join(["text,label", *rows]))
    command = f"simulate notes.csv {QUICK} --pool-rows 40 --test-rows 20 --no-plot"
    result = CliRunner().invoke(main, command.split())
    assert "A random sample of 60 is used." in " ".join(result.stdout.split())
    assert len(encoded) == 60
    assert not any("open" in text for text in encoded)


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        (["a", "b"] * 5, "", "at least 30 labelled rows; got 10"),
        (["a"] * 40, "", "two classes"),
        (["a", "b"] * 20, "--strategy best", "Unknown strategy 'best'"),
        (["a", "b"] * 20, "--strategy random", "is the baseline"),
        (["a", "b"] * 20, "--plot data.csv", "would overwrite data.csv"),
        (["a", "b"] * 20, "--plot curves.txt", "must end in one of .png"),
        (["a", "b"] * 20, "--plot nowhere/curves.png", "no folder nowhere"),
    ],
)
def test_problems_are_named(labels, options, message):
    result = run(labels, options)
    assert result.exit_code == 1
    assert message in result.stderr


@pytest.mark.parametrize(
    ("curve", "verdict", "labels"),
    [
        (RISING + 0.12, "final macro-F1 of 84.0% with 30 fewer labels (70 instead", "70 (1.4x)"),
        (np.full(10, 0.8), "helps on the way", "not reached"),
        (RISING - 0.1, "does harm: over the run its macro-F1 is 10.0 points below", "not reached"),
        (RISING, "makes no clear difference", "100 (unclear)"),
    ],
)
def test_the_verdict_follows_the_curves(curve, verdict, labels):
    assert verdict in report(curve).verdicts()[0]
    assert any(line.endswith(labels) for line in simulation_lines(report(curve)))


def test_no_gain_is_claimed_for_a_judge_that_only_guesses():
    guessing = report(RISING + 0.12, recall=0.5)
    assert guessing.verdicts()[0].startswith("No answer")
    assert guessing.comparison.verdict("mine") == "unclear"


@pytest.mark.parametrize("classes", [3, 20])
def test_class_names_stay_text_in_the_picture(classes):
    names = [r"$5 to $\nosuch", "_猫\x1b[0m", *map(str, range(classes - 2))]
    draw_simulation(report(RISING, names), Path("curves.svg"))
    shown = "".join(ElementTree.parse("curves.svg").getroot().itertext())
    assert r"$5 to $\nosuch (" in shown
    assert "_猫 [0m (" in shown
