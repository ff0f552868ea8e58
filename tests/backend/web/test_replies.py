"""No route's reply has a traceback, a path on the server or a secret."""

import re
import sys
from pathlib import Path

import pytest

import label_ranker
from label_ranker.label_studio.session import Session, Unreachable
from label_ranker.web.app import create_app

SECRETS = {
    "LABEL_STUDIO_API_KEY": "token-5d41402abc",
    "LABEL_RANKER_SECRET": "secret-4b2a76b971",
    "LABEL_RANKER_ADMIN_PASSWORD": "password-9d911017c5",
}
PARTS = {"task_id": 1, "number": 0, "project_id": 7, "name": "labels.csv", "filename": "admin.css"}
BAD_BODIES = [
    b"\xff\xfe\0",
    b"[" * 5_000,
    b'{"project": {"id": [[]]}, "schema": {}, "tasks": {}}',
    b'{"project": 7, "schema": "<View>\\ud800</View>"}',
    b'{"project": 7, "schema": "<Text value=\'$a\'/>", "extra_params": {"voting_state": [1]}}',
    b'{"alpha": 1%s, "depth": NaN}' % (b"0" * 400),
    b'{"target": 1e999, "votes": {}}',
    b'{"estimator": "\\ud800"}',
]


@pytest.fixture(autouse=True)
def known_secrets(monkeypatch):
    def unreachable(*_arguments, **_named):
        raise Unreachable("Label Studio is down.")

    monkeypatch.setattr(Session, "_send", unreachable)
    settings = {"LABEL_STUDIO_URL": "http://label-studio.invalid", "FLASK_DEBUG": "1"}
    for name, value in (SECRETS | settings).items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def app(service, project):
    """As under `serve`. A status names the data folder only if nothing is serving from it."""
    with service.shared.hosting("http://127.0.0.1:9090", has_worker=True):
        yield create_app(service)


@pytest.fixture
def hidden(service):
    logins = (service.credentials.admin, service.credentials.backend)
    paths = (service.folder, Path(label_ranker.__file__).parent, sys.prefix)
    encoded = (login.header.split()[1] for login in logins)
    return [*SECRETS.values(), *encoded, *map(str, paths), "Traceback", 'File "']


@pytest.fixture
def send(app, service, hidden):
    """Sends a request with the login that its route takes, and checks the reply."""
    client = app.test_client()

    def checked(method, path, **arguments):
        for login in (service.credentials.admin, service.credentials.backend):
            headers = {"Authorization": login.header}
            reply = client.open(path, method=method, headers=headers, **arguments)
            whole = f"{reply.status}{reply.headers}{reply.text}"
            assert [text for text in hidden if text in whole] == [], (method, path)
            if reply.status_code != 401:
                return reply
        pytest.fail(f"No login opens {path}.")

    return checked


def routes(app, **parts):
    return [
        (method, re.sub(r"<(?:[^>]*:)?(\w+)>", lambda m: str((PARTS | parts)[m[1]]), rule.rule))
        for rule in app.url_map.iter_rules()
        for method in sorted(rule.methods & {"GET", "POST"})
    ]


def form_token(send):
    return re.search(r'name="token" value="(\w+)"', send("GET", "/admin/projects/7").text)[1]


def test_an_unexpected_error_on_any_route_tells_nothing(app, send, hidden):
    def fail(**_parts):
        raise RuntimeError(" ".join(hidden))

    form = {"token": form_token(send)}
    app.view_functions = dict.fromkeys(app.view_functions, fail)

    assert {send(*route, data=form).status_code for route in routes(app)} == {500}


def test_an_unexpected_error_in_a_call_to_label_studio_tells_nothing(
    app, send, hidden, monkeypatch
):
    def fail(*_arguments, **_named):
        raise ValueError(" ".join(hidden))

    form = {"token": form_token(send)}
    monkeypatch.setattr(Session, "_send", fail)

    # A download is made by another process, which the fault would not reach.
    statuses = {route: send(*route, data=form).status_code for route in routes(app, name="none")}
    assert statuses["GET", "/admin/projects/7/connect"] == 500


def test_bad_input_on_any_route_is_no_server_error(app, send):
    odd = {"alpha": "\0", "depth": "9" * 5_000, "predict": "x", "token": form_token(send)}
    for parts in ({"name": "none"}, {"project_id": "9" * 5_000, "filename": "../pages.py\0"}):
        for method, path in routes(app, **parts):
            assert send(method, path, query_string=odd, data=odd).status_code < 500, path
            for body in BAD_BODIES * (method == "POST"):
                assert send(method, path, data=body).status_code < 500, (path, body)


def test_a_failed_download_names_no_path(send):
    assert send("GET", "/api/projects/8/labels.csv").status_code in (400, 404)
