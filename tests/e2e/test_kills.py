"""`kill -9` at every step, while people label."""

import os
import subprocess
import sys
from contextlib import suppress
from itertools import count

import psutil
import pytest
import requests
from sqlalchemy import create_engine, text

from label_ranker.base.ports import free_port
from label_ranker.demo.data import FIELD
from label_ranker.runtime.supervisor import WEB_SERVER, WORKER
from tests.support.examples import table
from tests.support.faults import assert_whole, children, people_labelling
from tests.support.live import eventually, run_cli
from tests.support.proxy import Fault


@pytest.mark.long
def test_the_worker_is_killed_at_each_step_of_its_jobs(new_project, people, start_backend, proxy):
    backend = start_backend(LABEL_STUDIO_URL=proxy.url, LABEL_RANKER_POLL_SECONDS="1")
    project = new_project(table(300), backend)
    path = f"/api/projects/{project.id}"

    def kill_at(call, is_applied=True):
        def kill():
            children(backend.program.process, WORKER)[0].kill()

        proxy.fail_next(call, is_applied=is_applied, strike=kill)

    def has_caught_up():
        # A row that was sent and did not arrive is waited for, as it may be late.
        with create_engine(f"sqlite:///{backend.service.folder}/store.db").begin() as db:
            if not proxy.faults and not proxy.calls[-1].startswith("POST"):
                db.execute(text("UPDATE slots SET sent_at = 1 WHERE sent_at < unixepoch() - 5"))
        status = project.status()
        return not proxy.faults and status["ranked_tasks"] == status["open_tasks"] > 0

    with people_labelling(project, people) as labelling:
        kill_at("GET /api/tasks/")
        kill_at(f"POST {path}/import/predictions")
        kill_at(f"PATCH {path}/")
        kill_at("PATCH /api/predictions/")
        project.cli("connect", "--yes", succeeds=None)
        eventually(has_caught_up, 120)

        kill_at("POST /api/predictions/", is_applied=False)
        kill_at("POST /api/predictions/")
        kill_at("GET /api/predictions/")
        new = table(3, seed=1)
        ids = project.admin.import_tasks(project.id, [{"data": {FIELD: i}} for i in new.items])
        project.truth |= zip(ids, new.labels, strict=True)
        eventually(has_caught_up, 120)
        labelling.wait_for_recovery()

    assert_whole(project)
    assert proxy.count("DELETE") == 0, "no row was ever doubled"


@pytest.mark.long
def test_connect_and_disconnect_are_killed_at_each_write(new_project, people, proxy):
    project = new_project(table(150))
    before = project.settings()
    environment = os.environ | project.backend.variables | {"LABEL_STUDIO_URL": proxy.url}

    def is_killed(command, at_write):
        writes = count(1)

        def is_that_write(call):
            return not call.startswith(("GET", "POST /api/token/")) and next(writes) == at_write

        proxy.faults[:] = [Fault(is_that_write, True, lambda: process.kill())]
        words = [sys.executable, "-m", "label_ranker", command, str(project.id), "--yes"]
        process = subprocess.Popen(words, env=environment, stdout=subprocess.DEVNULL)
        assert process.wait() in (0, -9)
        if project.record():  # Its next poll, which this backend makes rarely.
            project.backend.service.rounds.revive(project.id)
        return process.returncode != 0

    kills = {"connect": 0, "disconnect": 0}
    with people_labelling(project, people):
        for write in count(1):
            if kills["connect"] == write - 1:
                kills["connect"] += is_killed("connect", write)
            else:
                project.cli("connect", "--yes")
            eventually(lambda: project.record() and project.status()["state"] == "live")
            rows = project.our_rows()
            assert len({row["task"] for row in rows}) == len(rows)
            assert [len(hook["headers"]) for hook in project.webhooks()] == [2]

            kills["disconnect"] += is_killed("disconnect", write)
            eventually(lambda: project.record() is None)
            assert project.settings() == before
            assert project.our_rows() == project.backends() == project.webhooks() == []
            if kills["disconnect"] < write:
                break

    assert kills["connect"] >= 2
    assert kills["disconnect"] >= 4


def test_a_killed_server_leaves_no_lock_or_port_behind(new_project, people, start_backend):
    project = new_project(table(150), start_backend())
    project.connect()
    serve, url = project.backend.program.process, project.backend.program.url

    with people_labelling(project, people) as labelling:
        second = run_cli(project.backend.variables, "serve", "-p", free_port(), succeeds=False)
        assert "already serving" in second

        gunicorn = children(serve, WEB_SERVER)
        gunicorn[0].kill()
        eventually(lambda: not {*children(serve, WEB_SERVER)} & {*gunicorn} and _answers(url))
        labelling.wait_for_recovery()

        orphans = children(serve, WORKER) + children(serve, WEB_SERVER)
        serve.kill()
        eventually(lambda: not any(map(_is_alive, orphans)))
        labelling.wait_for_labels(2)
        assert (project.backend.service.folder / "locks" / "serve").exists()
        project.backend = start_backend()
        labelling.wait_for_recovery()

    assert_whole(project)


def _is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def _answers(url):
    with suppress(requests.ConnectionError):
        return requests.get(f"{url}/health", timeout=30).ok
    return False
