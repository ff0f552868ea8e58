"""When writes reach a Label Studio on SQLite, by a clock that only calls and sleeps move."""

import json
from datetime import UTC, datetime, timedelta
from functools import partial
from unittest.mock import Mock

import pytest
import requests

from label_ranker.base.locks import if_free
from label_ranker.label_studio import sqlite_turns
from label_ranker.label_studio.session import DatabaseLocked, Session, Unreachable
from label_ranker.label_studio.sqlite_turns import Turns, working_time
from label_ranker.worker.loop import Worker

KEYS = {"SQLite": ["type", "to_name", "inputs"], "PostgreSQL": ["type", "inputs", "to_name"]}
WRITE_SECONDS, LOCKED_SECONDS = 0.03, 5
START = datetime(2027, 1, 1, tzinfo=UTC)


class Server:
    """Answers in place of the network. A write fails after 5 s if the database is locked."""

    def __init__(self):
        self.database, self.now, self.locked_until = "SQLite", 0.0, 0
        self.writes, self.is_draft_until = [], 0
        self.on_sleep = lambda: None

    def sleep(self, seconds):
        self.on_sleep()
        self.now += seconds

    def answer(self, method, _url, **_arguments):
        response = requests.Response()
        config = {"label": dict.fromkeys(KEYS[self.database])}
        project = {"is_draft": self.now < self.is_draft_until, "created_at": START.isoformat()}
        projects = [project | {"parsed_label_config": each} for each in (None, {}, config)]
        response._content = json.dumps({"results": projects}).encode()
        is_locked = method != "GET" and self.now < self.locked_until
        seconds = LOCKED_SECONDS if is_locked else WRITE_SECONDS
        response.status_code = 500 if is_locked else 200
        response.elapsed = timedelta(seconds=seconds)
        if method != "GET":
            self.writes.append((self.now, self.now + seconds))
            self.now += seconds
        return response

    def is_writing_at(self, moment):
        return any(start <= moment <= end for start, end in self.writes)


@pytest.fixture
def server(monkeypatch):
    server = Server()
    clock = Mock(monotonic=lambda: server.now, sleep=server.sleep)
    monkeypatch.setattr(sqlite_turns, "time", clock)
    monkeypatch.setattr(requests.Session, "request", server.answer)
    monkeypatch.setattr(Session, "now", lambda _self: START + timedelta(seconds=server.now))
    return server


@pytest.fixture
def lock(service):
    return partial(service.shared.lock, "writes")


@pytest.fixture
def write(server, lock):
    session = Session("http://127.0.0.1:9", "legacy", Turns(lock))
    return lambda method="PATCH": session.request(method, "/api/predictions/")


def test_an_import_that_meets_a_write_meets_none_when_it_tries_again(server, write):
    started = working_time()
    for _ in range(300):
        write()

    assert not any(server.is_writing_at(at + 3) for span in server.writes for at in span)
    assert server.now < 300 * WRITE_SECONDS * 2.5
    assert working_time() - started == pytest.approx(300 * WRITE_SECONDS), "pauses are not timed"


def test_a_short_round_after_a_quiet_time_does_not_wait(server, write):
    for _ in range(5):
        server.now += 4
        started = server.now
        for _ in range(20):
            write()
        assert server.now - started == pytest.approx(20 * WRITE_SECONDS)


def test_nothing_waits_on_postgresql(server, write, lock):
    server.database, server.is_draft_until = "PostgreSQL", 30
    with lock():
        for _ in range(300):
            write()
    assert server.now == pytest.approx(300 * WRITE_SECONDS)


def test_a_write_that_meets_a_lock_keeps_everyone_back_and_is_repeated_later(server, write, lock):
    server.locked_until, was_free = 9, []

    def try_the_lock():
        with if_free(lock) as is_free:
            was_free.append(is_free)

    server.on_sleep = try_the_lock
    write()

    _failed, (repeated_at, _) = server.writes
    assert 9 < repeated_at < 12
    assert set(was_free) == {False}


@pytest.mark.parametrize(("saved_at", "earliest"), [(30, 32), (10_000, 75)])
def test_writes_wait_while_a_project_is_being_created_but_not_for_ever(
    server, write, saved_at, earliest
):
    server.is_draft_until = saved_at
    write()
    assert earliest <= server.writes[0][0] < earliest + 5


def test_a_post_that_meets_a_lock_is_not_repeated(server, write):
    server.locked_until = 9
    with pytest.raises(DatabaseLocked):
        write("POST")
    assert len(server.writes) == 1


def test_a_lock_that_lasts_leaves_every_attempt_free_and_then_is_an_error(server, write):
    server.locked_until = 1_000
    for _ in range(4):
        with pytest.raises(DatabaseLocked):
            write("POST")
    with pytest.raises(Unreachable, match="locked for over a minute") as raised:
        write("POST")

    assert not isinstance(raised.value, DatabaseLocked)
    assert not any(map(server.is_writing_at, (9, 21, 45, 93)))


def test_a_job_that_stood_back_runs_again_and_leaves_no_error(service, project):
    job = Mock(side_effect=DatabaseLocked("locked"))

    more_is_left = Worker(service, 0)._report(job, "round", project.id)

    assert more_is_left
    assert service.store.projects.get(project.id).error is None
