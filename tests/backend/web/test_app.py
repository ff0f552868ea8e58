import threading

import pytest

from label_ranker.base.settings import Settings
from label_ranker.label_studio.payloads import VERSION
from label_ranker.runtime.service import Service
from label_ranker.web import protocol
from label_ranker.web.app import create_app
from tests.support.examples import texts
from tests.support.live import eventually
from tests.support.stored import CONFIG

SETUP = {"project": "7.1798879273", "schema": texts(9).label_config, "extra_params": ""}
ROUTES = {
    "/setup": "backend",
    "/predict": "backend",
    "/webhook": "backend",
    "/api/projects/7/retrain": "admin",
}


@pytest.fixture
def client(service):
    return create_app(service).test_client()


@pytest.fixture
def post(client, service):
    def send(path, body=None, **arguments):
        login = getattr(service.credentials, ROUTES[path])
        return client.post(path, json=body, auth=(login.user, login.password), **arguments)

    return send


def test_only_the_health_check_is_open(client):
    assert client.get("/health").json == {"status": "UP"}
    paths = {rule.rule for rule in client.application.url_map.iter_rules()} - {"/health"}
    for path in {"/", "/nowhere", "/api/projects/7", *ROUTES, *paths}:
        assert client.get(path).status_code == client.post(path).status_code == 401


@pytest.mark.parametrize("path", ROUTES)
def test_each_secret_opens_only_its_own_routes(client, service, project, path):
    logins = {"backend": service.credentials.backend, "admin": service.credentials.admin}
    right = logins.pop(ROUTES[path])
    [other] = logins.values()
    for auth in [(other.user, other.password), (right.user, other.password), (right.user, "é")]:
        assert client.post(path, json={}, auth=auth).status_code == 401
    assert client.post(path, json={}, auth=(right.user, right.password)).status_code != 401


def test_generated_secrets_last_and_given_ones_win(service, monkeypatch):
    assert service.credentials == Service(Settings()).credentials
    assert len(service.credentials.backend.password) >= 32
    monkeypatch.setenv("LABEL_RANKER_SECRET", "given")
    assert Service(Settings()).credentials.backend.password == "given"


def test_setup_names_our_version_and_wakes_the_worker(post, service):
    assert post("/setup", SETUP).json == {"model_version": VERSION}
    eventually(lambda: service.rounds.is_due(7), 5)


def test_setup_puts_its_objection_where_label_studio_shows_it(post):
    response = post("/setup", SETUP | {"schema": "<View/>"})
    assert response.status_code == 400
    assert "shows no task data" in response.status
    response = post("/setup", SETUP | {"extra_params": '{"retrain": "<b>wöchentlich"}'})
    assert "'b>wchentlich' should be live, every:N" in response.status


def test_predict_gives_label_studio_nothing_to_store(post):
    assert post("/predict", {"tasks": [{"id": 1}, {"id": 2}]}).json == {"results": [[], []]}


def test_start_training_and_the_api_each_request_a_retrain(post, service, project):
    post("/webhook", {"action": "ANNOTATION_CREATED", "project": {"id": 7}})
    post("/webhook", {"action": "START_TRAINING", "project": {"id": 7}})
    response = post("/api/projects/7/retrain")
    assert (response.status_code, response.json) == (202, {"retrain": 3})


def test_a_retrain_of_an_unknown_project_says_how_to_connect_it(post):
    response = post("/api/projects/7/retrain")
    assert response.status_code == 404
    assert "label-ranker connect 7" in response.json["error"]


def test_another_sites_form_cannot_use_a_remembered_password(post, project):
    headers = {"Origin": "http://127.0.0.1:1"}
    assert post("/api/projects/7/retrain", headers=headers).status_code == 403


@pytest.mark.parametrize("path", ["/setup", "/predict", "/webhook"])
@pytest.mark.parametrize("body", [None, [], {}, {"project": "../7", "tasks": 1}, {"project": 1e99}])
def test_a_malformed_request_gets_a_plain_400(post, path, body):
    response = post(path, body)
    assert (response.status_code, list(response.json)) == (400, ["error"])


def test_setup_does_not_wait_for_a_slow_check(post, monkeypatch):
    is_loaded, checked = threading.Event(), []
    monkeypatch.setattr(protocol, "_CHECK_SECONDS", 0.01)
    monkeypatch.setattr(protocol, "read_extra_params", lambda _: checked.append(is_loaded.wait(30)))

    reply = post("/setup", {"project": "7.1", "schema": CONFIG})

    assert (reply.status_code, checked) == (200, [])
    is_loaded.set()
