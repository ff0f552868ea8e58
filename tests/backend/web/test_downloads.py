"""Downloads, which a child process makes."""

import socket
import subprocess
import sys
from pathlib import Path
from unittest.mock import MagicMock

import psutil
import pytest

from tests.support.headlines import Headlines
from tests.support.live import eventually

LABELS = "/api/projects/7/labels.csv"


@pytest.fixture
def client(service, project):
    return Headlines.of(service).client


def test_a_download_that_fails_says_why(client):
    assert "Set LABEL_STUDIO_URL" in client.get(LABELS).json["error"]


def test_any_other_error_goes_only_to_the_log(client, tmp_path, monkeypatch, capfd):
    (tmp_path / "pandas.py").write_text("raise SystemExit('Error: a secret')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))

    reply = client.get(LABELS)

    assert reply.json == {"error": "The file could not be made; see the server's log."}
    assert "Error: a secret" in capfd.readouterr().err


def test_each_download_has_a_name_of_its_own(client, monkeypatch):
    def write_the_arguments(command, **_):
        _project, path, *flags = command[3:]
        Path(path).write_text(" ".join(flags))
        child = MagicMock()
        child.__enter__().wait.return_value = 0
        return child

    monkeypatch.setattr(subprocess, "Popen", write_the_arguments)
    plain, predicted = (client.get(f"{LABELS}{query}") for query in ("", "?predict=1"))

    assert (plain.text, predicted.text) == ("", "predict")
    assert plain.headers["Content-Disposition"].endswith("=project-7-labels.csv")
    assert predicted.headers["Content-Disposition"].endswith("-labels-with-predictions.csv")


def test_the_child_ends_with_a_killed_server(service, project, monkeypatch):
    download = (
        "import sys; from label_ranker.web.downloads import send_download; "
        "send_download(sys.argv[1], 7, 'labels.csv', predict=False)"
    )
    # A Label Studio that never answers keeps the child at work.
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(120)
        monkeypatch.setenv("LABEL_STUDIO_URL", f"http://127.0.0.1:{silent.getsockname()[1]}")
        monkeypatch.setenv("LABEL_STUDIO_API_KEY", "unused")
        with subprocess.Popen([sys.executable, "-c", download, service.folder]) as server:
            try:
                connection, _ = silent.accept()
                [child] = psutil.Process(server.pid).children()
            finally:
                server.kill()
        with connection:
            eventually(lambda: has_ended(child), 10)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
