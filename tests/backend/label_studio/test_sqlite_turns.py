"""When writes reach a Label Studio on SQLite, by a clock that only calls and sleeps move."""

import json
import math
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from unittest.mock import Mock

import pytest
import requests

from label_ranker.base.locks import if_free
from label_ranker.label_studio import sqlite_turns, uploads
from label_ranker.label_studio.session import DatabaseLocked, Session, Unreachable
from label_ranker.label_studio.sqlite_turns import Turns, working_time
from label_ranker.worker.loop import Worker

KEYS = {"SQLite": ["type", "to_name", "inputs"], "PostgreSQL": ["type", "inputs", "to_name"]}
WRITE_SECONDS, LOCKED_SECONDS = 0.03, 5


@dataclass
class Upload:
    made_at: float
    imported_at: float = math.inf
    deleted_at: float = math.inf
    is_ours: bool = False


class Server:
    """Answers in place of the network. A write fails after 5 s if the database is locked."""

    def __init__(self):
        self.database, self.now, self.locked_until = "SQLite", 0.0, 0
        self.write_seconds, self.options_status = WRITE_SECONDS, 200
        self.writes, self.reads, self.uploads = [], [], {}
        self.on_sleep = lambda: None

    def sleep(self, seconds):
        self.on_sleep()
        self.now += seconds

    def answer(self, method, url, params=None, **_arguments):
        response = requests.Response()
        response._content, response.status_code = b"{}", 200
        if method in ("GET", "OPTIONS"):
            self.reads.append(url)
            response._content = json.dumps(self._read(method, url, params)).encode()
            response.status_code = self.options_status if method == "OPTIONS" else 200
            return response
        is_locked = self.now < self.locked_until
        seconds = LOCKED_SECONDS if is_locked else self.write_seconds
        response.status_code = 500 if is_locked else 200
        response.elapsed = timedelta(seconds=seconds)
        self.writes.append((self.now, self.now + seconds))
        self.now += seconds
        return response

    def _read(self, method, url, params):
        """Each upload is in the project that has its id."""
        there = {i: up for i, up in self.uploads.items() if up.made_at <= self.now < up.deleted_at}
        if "/file-upload/" in url:
            upload_id = int(url.rpartition("/")[2])
            if method == "OPTIONS":
                return {"actions": {}} if upload_id in there else {}
            assert upload_id in there, "a 404 would put a traceback in Label Studio's log"
            return {"file": f"upload/{upload_id}/rows.csv"}
        if "/file-uploads" in url:
            return [{"id": i} for i, upload in there.items() if upload.is_ours]
        if "/tasks/" in url:
            return {"total": int(there[int(params["project"])].imported_at <= self.now)}
        configs = (None, {}, {"label": dict.fromkeys(KEYS[self.database])})
        return {"results": [{"id": 1, "parsed_label_config": config} for config in configs]}

    def count_writes(self, since, until):
        return sum(since <= start <= until for start, _end in self.writes)

    def is_writing_at(self, moment):
        return any(start <= moment <= end for start, end in self.writes)


@pytest.fixture
def server(monkeypatch):
    server = Server()
    clock = Mock(monotonic=lambda: server.now, sleep=server.sleep)
    monkeypatch.setattr(sqlite_turns, "time", clock)
    monkeypatch.setattr(uploads, "time", clock)
    monkeypatch.setattr(requests.Session, "request", server.answer)
    return server


@pytest.fixture
def lock(service):
    return partial(service.shared.lock, "writes")


@pytest.fixture
def write(server, lock):
    session = Session("http://127.0.0.1:9", "legacy", Turns(lock))
    return lambda method="PATCH": session.request(method, "/api/predictions/")


@pytest.fixture
def write_until(server, write):
    def keep_writing(moment):
        while server.now < moment:
            write()

    return keep_writing


def test_an_import_that_meets_a_write_meets_none_when_it_tries_again(server, write):
    started = working_time()
    for _ in range(300):
        write()

    assert not any(server.is_writing_at(at + 3) for span in server.writes for at in span)
    assert server.now < 300 * WRITE_SECONDS * 2.5
    assert working_time() - started == pytest.approx(300 * WRITE_SECONDS), "pauses are not timed"


@pytest.mark.parametrize("seconds", [4, 15, 30])
def test_an_import_that_meets_a_long_write_meets_no_later_one(server, write, write_until, seconds):
    server.write_seconds = seconds
    write("POST")
    server.write_seconds = WRITE_SECONDS
    write_until(100)

    for began_at in range(seconds):
        attempts = [began_at + wait for wait in (3, 9, 21, 45)]
        first_after = min(attempt for attempt in attempts if attempt > seconds)
        assert not server.is_writing_at(first_after)


def test_a_short_round_after_a_quiet_time_does_not_wait(server, write):
    for _ in range(5):
        server.now += 4
        started = server.now
        for _ in range(20):
            write()
        assert server.now - started == pytest.approx(20 * WRITE_SECONDS)


def test_nothing_waits_on_postgresql(server, write, lock):
    server.database, server.uploads = "PostgreSQL", {1: Upload(made_at=1)}
    with lock():
        for _ in range(300):
            write()
    assert server.now == pytest.approx(300 * WRITE_SECONDS)
    assert len(server.reads) == 1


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


@pytest.mark.parametrize("made_at", [0.1, 1, 2.4, 3, 5.9])
@pytest.mark.parametrize("end", ["imported_at", "deleted_at"])
def test_writes_wait_from_an_upload_until_it_is_imported_or_cancelled(
    server, write_until, made_at, end
):
    server.uploads[1] = Upload(made_at, **{end: 20})
    write_until(40)
    assert not server.count_writes(made_at + 0.5, 23)
    assert server.count_writes(23, 28)


def test_a_second_upload_is_waited_for_after_the_first_is_cancelled(server, write_until):
    server.uploads = {1: Upload(1, deleted_at=5), 2: Upload(10, imported_at=30)}
    write_until(40)
    assert not server.count_writes(1.5, 33)


def test_an_abandoned_upload_is_waited_for_once(server, write_until):
    server.uploads[1] = Upload(made_at=1)
    write_until(200)
    assert not server.count_writes(1.5, 70)
    assert all(server.count_writes(at, at + 6) for at in range(70, 190))


def test_an_upload_from_before_our_start_is_not_waited_for(server, write):
    server.uploads[1] = Upload(made_at=0)
    write()
    assert server.now == WRITE_SECONDS


def test_endless_uploads_leave_a_whole_burst_between_waits(server, write_until):
    server.uploads = {number: Upload(made_at=number / 4) for number in range(1, 800)}
    write_until(160)
    assert server.count_writes(10, 85) > 80
    assert server.count_writes(85, 160) > 80


@pytest.mark.parametrize(
    ("old_ids", "are_ours", "new_id"),
    [([1], False, 4), (range(1, 1_001), False, 1_001), ([1, 777], True, 778)],
    ids=["after cancelled ones", "after a folder of images", "after a deleted project"],
)
def test_an_upload_is_found_in_few_calls(server, write_until, old_ids, are_ours, new_id):
    server.uploads = {i: Upload(0, imported_at=0, is_ours=are_ours) for i in old_ids}
    server.uploads[new_id] = Upload(made_at=1, imported_at=20)
    write_until(2)
    assert not server.count_writes(1.5, 20)
    assert server.now > 20
    assert len(server.reads) < 100


def test_our_own_upload_after_a_long_gap_in_the_ids_is_found_later(server, write, write_until):
    write()
    server.uploads[777] = Upload(made_at=400, imported_at=420, is_ours=True)
    server.now = 401
    write_until(430)
    assert not server.count_writes(400, 420)


@pytest.mark.parametrize("status", [204, 404, 500])
def test_writes_go_on_if_a_proxy_answers_our_looks(server, write, status):
    server.options_status = status
    write()
    assert len(server.writes) == 1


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
