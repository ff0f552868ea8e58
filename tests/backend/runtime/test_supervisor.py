"""When a child process is started again, and when it ends the server."""

from contextlib import nullcontext
from unittest.mock import Mock

import pytest

from label_ranker.errors import Problem
from label_ranker.runtime import supervisor

# Its nth run does what the nth argument says.
CHILD = """
import os, pathlib, signal, sys
runs = pathlib.Path(__file__).with_name("runs")
done = runs.read_text()
runs.write_text(done + ".")
step = sys.argv[1:][len(done) :][:1]
if step == ["is killed"]:
    os.kill(os.getpid(), signal.SIGKILL)
if step == ["starts and crashes"]:
    from label_ranker.runtime.supervisor import report_started
    report_started()
sys.exit("no good")
"""


@pytest.fixture
def run_child(service, tmp_path, monkeypatch):
    """Supervises a child until it has been through its steps and has been started once more."""
    (tmp_path / "child.py").write_text(CHILD)
    runs = tmp_path / "runs"
    runs.touch()
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(supervisor, "_RESTART_SECONDS", 0)
    # A data folder is hosted only with the real worker.
    service.shared.hosting = Mock(return_value=nullcontext())
    service.shared.is_sound = lambda: True
    service.label_studio = None

    def run(*steps):
        def is_through():
            return len(runs.read_text()) > len(steps)

        supervisor.supervise(service, None, [["child", *steps]], Mock(), is_through)

    return run


def test_a_child_that_cannot_start_ends_the_server_with_its_reason(run_child, capfd):
    with pytest.raises(Problem, match="cannot start: child ended with code 1"):
        run_child("fails")
    assert capfd.readouterr().err.count("no good") == 1


@pytest.mark.slow
def test_a_child_that_was_killed_or_has_once_started_is_started_again(run_child, caplog):
    run_child("is killed", "starts and crashes", "fails")

    codes = [each.split()[4] for each in caplog.messages if each.endswith("Starting it again.")]
    assert codes[:3] == ["-9.", "1.", "1."]
