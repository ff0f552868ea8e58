"""The admin pages, the API and the metrics, with no Label Studio."""

import re
import time

import pytest
from prometheus_client.parser import text_string_to_metric_families

from label_ranker.insights.crowd import Annotator, Confusion, CrowdReport, VoteSummary
from label_ranker.insights.report import (
    CurvePoint,
    LearningReport,
    ModelDoubt,
    ProjectReport,
    Reason,
)
from label_ranker.label_studio.client import NoSuchProject
from label_ranker.label_studio.session import TokenRefused, Unreachable
from label_ranker.options.checks import parse_options
from label_ranker.projects.liveness import failure_message
from label_ranker.web.app import create_app
from tests.support.headlines import Headlines
from tests.support.stored import answer, task

MARKUP = "<img src=x onerror=alert(1)>"
PAGES = ["/admin", "/admin/projects/7", "/admin/projects/7/labels.csv", "/metrics", "/api/projects"]


@pytest.fixture
def client(service, project):
    client = create_app(service).test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = service.credentials.admin.header
    with service.shared.hosting("http://127.0.0.1:9090", has_worker=True):
        yield client


@pytest.mark.parametrize("path", PAGES)
def test_only_the_admin_password_opens_it(client, service, path):
    for header in ("", service.credentials.backend.header):
        assert client.get(path, headers={"Authorization": header}).status_code == 401


@pytest.mark.parametrize("action", ["retrain", "pause", "connect", "disconnect"])
def test_an_action_needs_the_pages_own_token(client, service, action):
    for form in ({}, {"token": "é"}):
        assert client.post(f"/admin/projects/7/{action}", data=form).status_code == 403
    project = service.store.projects.get(7)
    assert (project.retrain_requested, project.is_paused_by_admin) == (1, False)


def test_a_form_of_the_page_works_and_a_link_does_not(client, service):
    token = re.search(r'name="token" value="(\w+)"', client.get("/admin/projects/7").text)[1]

    assert client.get(f"/admin/projects/7/retrain?token={token}").status_code == 405
    done = client.post("/admin/projects/7/retrain", data={"token": token}, headers={"Origin": "x"})

    assert (done.status_code, done.location) == (303, "/admin/projects/7")
    assert service.store.projects.get(7).retrain_requested == 2


def test_users_text_stays_text_everywhere(client, service):
    store, point = service.store, CurvePoint(labels=9, accuracy=0.5, low=0.1, high=0.9, tasks=5)
    store.projects.change(7, title=MARKUP, round_error=MARKUP, features_note=MARKUP)
    store.tasks(7).save([task(1, MARKUP), task(2, "two", answer(2, 1, MARKUP))])
    store.slots(7).append([1])
    store.slots(7).record({1: (1, 0.5)})
    labels = {"label": MARKUP, "rival": MARKUP, "confidence": 0.6, "rival_confidence": 0.3}
    mistake = Confusion(label=MARKUP, given=MARKUP, times=2)
    person = Annotator(
        id=1, name=MARKUP, votes=1, accepted=0, skips=0, seconds_a_task=1, confusions=[mistake]
    )
    disputed = VoteSummary(task_id=2, votes={MARKUP: 1}, **labels)
    findings = ProjectReport(
        crowds=[
            CrowdReport(
                question=name, classes={MARKUP: 1}, annotators=[person], disputed=[disputed]
            )
            for name in ("q", MARKUP)
        ],
        learnings=[
            LearningReport(
                question="q",
                accuracy=point,
                curve=[point],
                skill="no better than commonest",
                commonest=MARKUP,
            )
        ],
        reasons={1: Reason(doubt=ModelDoubt(question=MARKUP, **labels), reach=0.1)},
    )
    store.reviews(7).save(report=findings.model_dump())

    pages = [
        client.get(path) for path in (*PAGES[:2], f"/admin/projects/7/connect?control={MARKUP}")
    ]

    assert not any("<img src=x" in page.text for page in pages)
    counts = [page.text.count("&lt;img src=x") for page in pages]
    assert all(count >= least for count, least in zip(counts, [2, 17, 1], strict=True)), counts
    assert all("default-src 'none'" in page.headers["Content-Security-Policy"] for page in pages)


def test_connected_projects_are_listed_with_the_fix_when_label_studio_cannot_be_asked(client):
    page, listed = client.get("/admin").text, client.get("/api/projects").json
    assert "Seven" in page
    assert "Set LABEL_STUDIO_URL" in page
    assert [project["status"]["job"]["step"] for project in listed["projects"]] == ["Reading tasks"]
    assert client.get("/admin/projects/8").status_code == 404


def test_metrics_give_job_times_errors_and_the_orders_age(client, service):
    service.store.projects.change(7, published_at=time.time() - 60)
    for seconds, has_failed in [(1, False), (2, True)]:
        service.store.journal(7).count_job("round", seconds, has_failed=has_failed)
    service.store.journal(8).count_job("round", 1, has_failed=True)

    families = text_string_to_metric_families(client.get("/metrics").text)
    values = {s.name.removeprefix("label_ranker_"): s.value for f in families for s in f.samples}

    assert [values[f"job_{name}"] for name in ("seconds_count", "seconds_sum", "errors_total")] == [
        2,
        3,
        1,
    ]
    assert values["order_age_seconds"] == pytest.approx(60, abs=10)
    assert values["order_live"] == 0


def test_commands_and_flags_become_the_pages_buttons_and_fields(client, service):
    note = "Lower --most-votes, or run `label-ranker retrain`. `label-ranker reopen 7` undoes it."
    service.store.projects.change(7, pause_reason="of a test", features_note=note)
    read = Headlines(client)

    assert "Press Resume to serve our order again, or Disconnect" in read.page()
    assert "Press Resume" in read.page("/admin")
    assert "Lower the option Most votes , or press Retrain now" in read.page()
    assert "<code>label-ranker reopen 7</code>" in client.get("/admin/projects/7").text
    assert "`" not in read.page()
    assert note in read.printed()


@pytest.mark.parametrize(
    ("error", "keeps_trying", "words"),
    [
        (Unreachable("It is busy."), True, "It is busy."),
        (OSError("a secret"), True, "see the server's log"),
        (TokenRefused("It is refused."), False, "It is refused."),
        (NoSuchProject(), False, "no project 7 any more. Press Disconnect"),
    ],
)
def test_only_a_fault_that_may_pass_reads_keeps_trying(client, service, error, keeps_trying, words):
    service.store.projects.change(7, round_error=failure_message(error, 7))
    page = Headlines(client).page()
    assert (words in page, "keeps trying" in page) == (True, keeps_trying)


def test_a_stopped_backend_does_not_claim_to_keep_trying(service, project):
    service.store.projects.change(7, round_error=failure_message(Unreachable("It is busy."), 7))
    error = Headlines.of(service).status(succeeds=False)["error"]
    assert error.endswith("It is busy.")


@pytest.mark.parametrize("typed", ["90%", "90", "0.9", "0,9", 0.9, " 90 % "])
def test_a_target_is_read_as_people_type_it(typed):
    assert parse_options({"target": typed}).target == 0.9
