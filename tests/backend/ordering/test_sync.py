"""Our copy of the tasks follows a Label Studio in memory."""

import time
from datetime import timedelta

import pytest

from label_ranker.ordering import sync as sync_module
from label_ranker.ordering.sync import Cursor, sync


class Copy:
    """Project 7 as the store has it."""

    def __init__(self, store, fake):
        self._store, self._fake, self.tasks = store, fake, store.tasks(7)

    @property
    def record(self):
        return self._store.projects.get(7)

    def sync(self):
        remote = self._fake.project(7)
        self._fake.calls.clear()
        return sync(self._fake, self._store, self.record, remote)

    def sync_all(self):
        assert not all(self.sync() for _ in range(20))


@pytest.fixture
def copy(service, fake, monkeypatch):
    """Pages hold 10 tasks, and 25 were imported an hour ago."""
    for page in ("_LATEST_PAGE", "_SWEEP_PAGE"):
        monkeypatch.setattr(sync_module, page, 10)
    for task_id in range(1, 26):
        fake.add([task_id], seconds_ago=3600 - 5 * task_id)
    return Copy(service.store, fake)


@pytest.fixture
def pass_time(monkeypatch):
    def skip(seconds):
        earlier = time.time
        monkeypatch.setattr(time, "time", lambda: earlier() + seconds)

    return skip


def test_the_first_load_reads_one_page_a_call(copy):
    steps = [(copy.sync(), copy.tasks.count(), copy.record.is_loading) for _ in range(3)]

    assert [(more, is_loading) for more, _, is_loading in steps] == [
        (True, True),
        (True, True),
        (False, False),
    ]
    assert steps[0][1] == 10
    assert sorted(copy.tasks.ids()) == list(range(1, 26))
    assert copy.record.task_total == 25


def test_a_change_takes_one_request_and_counts_once(copy, fake):
    copy.sync_all()
    fake.label(3)

    assert not copy.sync()
    assert fake.calls == ["latest_tasks"]
    assert (copy.tasks.closed_ids(), copy.record.labels_seen) == ({3}, 1)

    version = copy.record.work_version
    copy.sync()
    assert copy.record.work_version == version


def test_deleted_tasks_go_with_their_slots(copy, fake, service):
    copy.sync_all()
    service.store.slots(7).append([4, 5, 25])
    del fake.tasks[4], fake.tasks[25]

    copy.sync_all()

    assert sorted(copy.tasks.ids()) == sorted(fake.tasks)
    assert [slot.task_id for slot in service.store.slots(7).all()] == [5]
    assert (copy.record.task_total, copy.record.most_tasks) == (23, 25)


def test_of_a_flood_the_newest_come_at_once_and_the_rest_in_pages(copy, fake):
    copy.sync_all()
    for task_id in range(1, 26):
        fake.label(task_id, seconds_ago=30 - task_id)

    assert copy.sync()
    assert copy.tasks.closed_ids() == {*range(1, 11), *range(16, 26)}

    copy.sync_all()
    assert copy.tasks.closed_ids() == set(range(1, 26))


def test_a_write_that_commits_late_is_found_by_the_second_look(copy, fake, pass_time):
    copy.sync_all()
    fake.label(1)
    copy.sync()
    fake.label(2, seconds_ago=20)
    copy.sync()
    assert copy.tasks.closed_ids() == {1}

    for _ in range(2):
        pass_time(61)
        copy.sync()
        assert not copy.record.is_loading
        copy.sync_all()

    assert copy.tasks.closed_ids() == {1, 2}


def test_a_task_dated_in_the_future_is_read_and_hides_no_later_change(copy, fake):
    copy.sync_all()
    fake.label(1, seconds_ago=-7200)
    copy.sync_all()
    assert copy.tasks.closed_ids() == {1}
    assert Cursor(**copy.record.cursor).newest <= fake.now()

    fake.label(2)
    assert not copy.sync()
    assert copy.tasks.closed_ids() == {1, 2}


def test_after_a_clock_that_ran_ahead_is_set_back_nothing_is_missed(copy, fake):
    fake.clock_offset = timedelta(hours=2)
    copy.sync_all()
    fake.label(1)
    copy.sync()
    fake.clock_offset = timedelta()
    fake.label(2)

    copy.sync_all()
    assert copy.tasks.closed_ids() == {1, 2}

    fake.label(3)
    copy.sync()
    assert copy.tasks.closed_ids() == {1, 2, 3}


def test_a_setting_that_reopens_tasks_without_dating_them_has_all_read_again(copy, fake):
    copy.sync_all()
    fake.settings["maximum_annotations"] = fake.tasks[1].overlap = 2

    copy.sync_all()

    assert copy.tasks.openness([1])[1].overlap == 2
