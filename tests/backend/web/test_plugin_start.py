"""`backend/_wsgi.py`, as label-studio-ml runs it, on a stand-in for version 2 of that host."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import requests

from label_ranker.base.ports import free_port
from label_ranker.demo.server import web_program
from label_ranker.label_studio.payloads import VERSION
from tests.support.live import eventually
from tests.support.stored import CONFIG

ROOT = Path(__file__).parents[3]
START = [sys.executable, str(ROOT / "backend" / "_wsgi.py"), "--port"]


@pytest.fixture
def environment(service):
    no_server = f"http://127.0.0.1:{free_port()}"
    return os.environ | {"LABEL_STUDIO_URL": no_server, "LABEL_STUDIO_API_KEY": "unused"}


@pytest.mark.slow
def test_every_route_is_ours_under_version_2(service, project, environment, tmp_path, monkeypatch):
    port, log, elsewhere = free_port(), tmp_path / "plugin.log", tmp_path / "elsewhere"
    environment["PYTHONPATH"] = str(ROOT / "tests" / "support" / "host_version_2")
    elsewhere.mkdir()
    monkeypatch.chdir(elsewhere)
    backend, admin = service.credentials.backend, service.credentials.admin

    with web_program([*START, str(port)], environment, port, log) as program:

        def call(path, login, body=None):
            method, auth = "POST" if body else "GET", (login.user, login.password)
            return requests.request(method, program.url + path, auth=auth, json=body, timeout=60)

        setup = {"project": "7.1", "schema": CONFIG}
        assert call("/setup", backend, setup).json() == {"model_version": VERSION}
        assert call("/predict", backend, {"tasks": [{"id": 1}]}).json() == {"results": [[]]}
        assert call("/webhook", backend, {"action": "START_TRAINING", "project": {"id": 7}}).ok
        assert service.store.projects.get(7).retrain_requested == project.retrain_requested + 1
        for path in ("/", "/admin", "/metrics"):
            assert call(path, backend).status_code == 401, path
            assert call(path, admin).status_code == 200, path
        eventually(lambda: "Serving at" in log.read_text())

    assert list(elsewhere.iterdir()) == []


@pytest.mark.slow
def test_a_host_that_cannot_be_imported_ends_the_server_with_the_reason(environment, tmp_path):
    (tmp_path / "label_studio_ml.py").write_text("raise ImportError('a broken host')")
    environment["PYTHONPATH"] = str(tmp_path)

    ended = subprocess.run(
        [*START, str(free_port())], env=environment, capture_output=True, text=True, timeout=120
    )

    assert ended.returncode == 1
    assert ended.stderr.count("ImportError: a broken host") == 1
    assert "cannot start: label_ranker.plugin ended with code 1" in ended.stderr
    assert "Serving at" not in ended.stdout
