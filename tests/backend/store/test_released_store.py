"""A store that label-ranker 0.1.0 (commit 78e01e5) wrote opens whole.

That commit served a project of 100 made-up texts (tests/support/examples.py) in Label Studio
1.23.2, with the options in released/extra_params.json. Three simulated annotators gave 63 votes on
46 tasks and one skip, and an admin retrained. Then it was stopped. In released/ are a dump of its
store, its extra params as Label Studio had them, and what its `status` and `queue` printed. Only
the backend's address was changed, and a note that named the data folder dropped. Never write them
anew with later code.
"""

import json
import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from label_ranker.cli import main
from label_ranker.options.extra_params import read_extra_params
from label_ranker.trained import load_model
from tests.support.live import run_cli
from tests.support.saving import assert_same_answers

RELEASED = Path(__file__).with_name("released")
PREDICTIONS = Path(__file__).parents[1] / "trained" / "released" / "predictions.json"


def released(name):
    return json.loads((RELEASED / f"{name}.json").read_text())


def cut_to(old, new):
    """`new` without the fields that have been added since `old`, at any depth."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {name: cut_to(old[name], new[name]) for name in old if name in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(cut_to, old, new, strict=True))
    return new


@pytest.fixture(autouse=True)
def released_store(service):
    with closing(sqlite3.connect(service.folder / "store.db")) as db:
        db.executescript((RELEASED / "store.sql").read_text())


def test_status_says_what_the_release_said():
    said = released("status")
    # These follow the clock, or whether a backend is running.
    for name in ("state", "error", "answers_last_hour", "answers_last_day", "active_annotators"):
        del said[name]

    status = json.loads(run_cli({}, "status", 1, "--json", succeeds=False))

    assert cut_to(said, status) == said
    assert (status["state"], status["annotations"]["person"]) == ("stopped", 63)


def test_the_order_is_the_one_that_the_release_published():
    printed = CliRunner().invoke(main, ["queue", "1", "--json"]).stdout
    assert json.loads(printed) == released("queue")


def test_a_model_fitted_from_it_answers_as_the_releases_did(tmp_path):
    cases = json.loads(PREDICTIONS.read_text())["tfidf_text"]

    run_cli({}, "model", 1, "--output", tmp_path / "model.npz")

    found = load_model(tmp_path / "model.npz").predict([case["task"] for case in cases])
    assert_same_answers(found, [case["answers"] for case in cases])


def test_its_extra_params_are_read_and_agree_with_it(service):
    said, project = released("extra_params"), service.store.projects.get(1)

    read = read_extra_params((RELEASED / "extra_params.json").read_text())

    assert cut_to(said, json.loads(read.dump())) == said
    assert (read.options, read.original) == (project.options, project.original)
    assert read.voting == project.voting


def test_its_tasks_are_read_again_and_keep_our_prelabels(service):
    project, prelabels = service.store.projects.get(1), service.store.prelabels(1)
    assert (project.cursor, project.is_loading) == ({}, True)

    prelabels.save({93: ["a default"]})  # As the next read of the task does.

    assert prelabels.of([93])[93][0]["value"] == {"choices": ["food"]}


def test_the_secret_that_label_studio_knows_is_kept_and_made_private(service):
    (service.folder / "secret").write_text("known-to-label-studio")

    assert service.credentials.backend.password == "known-to-label-studio"
    assert stat.S_IMODE((service.folder / "secret").stat().st_mode) == 0o600
