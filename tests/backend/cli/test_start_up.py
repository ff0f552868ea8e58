import subprocess
import sys

import pytest
from click.testing import CliRunner

from label_ranker.cli import main

SCIENCE = {"sklearn", "pandas", "matplotlib"}
NOT_FOR_RANKING = {
    "sqlalchemy",
    "huey",
    "flask",
    "matplotlib",
    "onnxruntime",
    "ranked_batch.advice",
    "ranked_batch.simulation",
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        ("--help", SCIENCE | {"numpy", "pydantic", "rich", "sqlalchemy"}),
        ("status --help", SCIENCE | {"sqlalchemy"}),
        ("connect --help", SCIENCE),
        ("rank --help", SCIENCE | {"sqlalchemy"}),
        ("status", SCIENCE),
        ("rank a.csv --text-features tfidf", NOT_FOR_RANKING),
        ("rank a.csv --ignore text", NOT_FOR_RANKING),
    ],
)
def test_a_command_loads_no_slow_library_that_it_does_not_need(tmp_path, command, unwanted):
    (tmp_path / "a.csv").write_text(
        "text,size\nmy parcel has not come,1\nmy card is gone again,5\n"
    )
    python = [sys.executable, "-X", "importtime", "-m", "label_ranker"]
    run = subprocess.run([*python, *command.split()], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "click" in imported
    assert not imported & unwanted


def test_the_list_of_commands_opens_each_commands_own_help():
    listing = " ".join(CliRunner().invoke(main, ["--help"]).output.split())
    for name in main.list_commands(None):
        first_sentence = main.get_command(None, name).get_short_help_str(limit=200)
        assert f"{name} {first_sentence}" in listing
