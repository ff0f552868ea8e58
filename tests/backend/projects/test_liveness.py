"""A project is called live, and its counts current, only while they are."""

import os
import time

import pytest

from label_ranker.label_studio.priorities import unreadable_priority
from label_ranker.labelling.read_task import ReadTask
from label_ranker.runtime.sharing import SILENCE_SECONDS
from tests.support.headlines import Headlines
from tests.support.stored import answer, task


@pytest.fixture
def live(service, project):
    """Its record is that of a live project with one label and two open tasks."""
    store = service.store
    store.tasks(7).save([task(1), task(2), task(3, "done", answer(3, 1, "a"))])
    store.slots(7).append([1, 2])
    store.slots(7).record({1: (1, 0.5), 2: (2, 0.6)})
    store.projects.change(7, phase="live", is_loading=False, task_total=3)
    return Headlines.of(service)


@pytest.fixture
def running(service, live):
    with service.shared.hosting("http://127.0.0.1:9090", has_worker=True):
        yield live


def test_a_live_project_is_called_live(running):
    status = running.status()
    assert (status["state"], status["error"], status["counts_as_of"]) == ("live", None, None)
    assert "Is it working? Yes" in running.page()
    assert {"order_live": 1, "failing": 0, "labelled_tasks": 1}.items() <= running.metrics().items()


def test_without_serve_it_is_stopped_and_status_fails(live):
    status = live.status(succeeds=False)
    assert (status["state"], status["backend_is_running"]) == ("stopped", False)
    assert "label-ranker serve" in status["error"]
    assert "'Seven': stopped\n  As of:" in live.printed(succeeds=False)


def test_a_silent_worker_under_a_live_web_server_is_stopped_until_it_is_back(running, service):
    long_ago = time.time() - SILENCE_SECONDS - 1
    os.utime(service.folder / "heartbeat", (long_ago, long_ago))

    assert "no sign of life" in running.status(succeeds=False)["error"]
    assert "Is it working? No" in running.page()
    assert "keeps trying" not in running.page()
    assert "Seven stopped" in running.page("/admin")
    assert {"order_live": 0, "failing": 1}.items() <= running.metrics().items()

    service.shared.mark_worker_alive()
    assert running.status()["state"] == "live"


@pytest.mark.parametrize("cause", [{"pause_reason": "of a test"}, {"round_error": "It is down."}])
def test_counts_that_are_not_kept_up_are_dated(running, service, cause):
    service.store.projects.change(7, changed_at=86_400, **cause)

    assert running.status()["counts_as_of"] == "1970-01-02T00:00:00+00:00"
    assert "As of:    1970-01-02" in running.printed()
    assert "last ten minutes" not in running.printed()
    assert "1 of 3 tasks had a label" in running.page()
    assert "last hour" not in running.page()
    assert "leave out any work since" in running.page("/admin")
    assert not {"labelled_tasks", "open_tasks"} & running.metrics().keys()


@pytest.mark.parametrize("fault", ["its field is missing", "its file cannot be fetched"])
def test_it_is_not_live_once_no_open_task_can_be_read(running, service, fault):
    def spoil(task_id):
        if "field" in fault:
            service.store.tasks(7).save([ReadTask(task_id, True, {}, "text", [])])
        else:
            service.store.slots(7).set_reserve({task_id: unreadable_priority(task_id)})

    spoil(2)
    assert running.status()["state"] == "live"
    spoil(1)

    assert running.status()["state"] == "unreadable"
    assert "Is it working? No" in running.page()
    assert "Seven unreadable" in running.page("/admin")
    assert running.metrics()["order_live"] == 0
