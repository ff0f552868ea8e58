"""`label-ranker demo`, from start to Ctrl-C."""

import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from tests.support.live import eventually


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def test_the_demo_runs_with_simulated_annotators_and_stops_cleanly(tmp_path):
    output = tmp_path / "output"
    command = [sys.executable, "-m", "label_ranker", "demo", "--annotators", "3"]
    with output.open("w") as file:
        demo = subprocess.Popen(command, stdout=file, stderr=file, start_new_session=True)
    try:
        eventually(lambda: demo.poll() is not None or " labelled, " in output.read_text(), 300)
        printed = output.read_text()
        assert demo.poll() is None, printed
        environment = Path(re.search(r"\. (\S+environment.sh)", printed)[1])
        status = subprocess.check_output(f". {environment}; label-ranker status", shell=True)
        assert b": live" in status
        assert re.search(r"Email: +\S+@\S+\n +Password: \S+", printed)
        ports = {int(port) for port in re.findall(r"127\.0\.0\.1:(\d+)", printed)}
        assert len(ports) == 2
        assert all(map(is_listening, ports))

        os.killpg(demo.pid, signal.SIGINT)

        assert demo.wait(60) == 0
        assert not any(map(is_listening, ports))
        assert not environment.exists()
        assert "Traceback" not in output.read_text()
    finally:
        with suppress(ProcessLookupError):
            os.killpg(demo.pid, signal.SIGKILL)
