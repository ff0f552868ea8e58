"""`label-ranker demo`, from start to Ctrl-C."""

import os
import re
import signal
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

from tests.support.live import eventually


def check_demo(command, folder, while_it_runs=lambda _environment: None):
    """It labels, takes `connect` from another terminal, and stops cleanly."""
    output = folder / "output"
    with output.open("w") as file:
        demo = subprocess.Popen(
            command, cwd=folder, stdout=file, stderr=file, start_new_session=True
        )
    try:
        eventually(lambda: demo.poll() is not None or " labelled, " in output.read_text(), 360)
        printed = output.read_text()
        assert demo.poll() is None, printed
        environment = Path(re.search(r"\. (\S+environment.sh)", printed)[1])
        again = f". {environment}; label-ranker connect 1 --yes --target 90% && label-ranker status"
        assert b": live" in subprocess.check_output(again, shell=True, cwd=folder)
        assert re.search(r"Email: +\S+@\S+\n +Password: \S+", printed)
        ports = {int(port) for port in re.findall(r"127\.0\.0\.1:(\d+)", printed)}
        assert len(ports) == 2
        assert all(map(_is_listening, ports))
        while_it_runs(environment)

        os.killpg(demo.pid, signal.SIGINT)

        assert demo.wait(60) == 0
        assert not any(map(_is_listening, ports))
        assert not environment.exists()
        assert "Traceback" not in output.read_text()
    finally:
        with suppress(ProcessLookupError):
            os.killpg(demo.pid, signal.SIGKILL)


def _is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
