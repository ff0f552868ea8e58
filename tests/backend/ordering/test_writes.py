"""The slot writer against a stand-in that fails at chosen moments."""

import random
import time
from contextlib import contextmanager, suppress
from itertools import count
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from label_ranker.label_studio.payloads import FullPrediction
from label_ranker.label_studio.priorities import HEAD, assign_priorities
from label_ranker.label_studio.session import DatabaseLocked, Refused, Unreachable
from label_ranker.ordering.publishing import readback
from label_ranker.ordering.publishing.writes import SlotWriter
from label_ranker.store.slots import Slots
from tests.support.stored import answer, task


class FlakyLabelStudio:
    """Each write may fail, either before or after it is applied."""

    def __init__(self, seed=0, failure_rate=0.0):
        self.rows = []
        self.failure_rate = failure_rate
        self._pick = random.Random(seed)

    def our_slots(self, _project_id, task_id=None):
        return [row.model_copy() for row in self.rows if task_id in (None, row.task)]

    def create_slot(self, project_id, task_id, score, result):
        self._check(result)
        self.import_slots(project_id, {task_id: score}, {task_id: result})
        return self.rows[-1].id

    def import_slots(self, _project_id, scores, results):
        self._maybe_fail()
        for task_id, score in scores.items():
            fields = {
                "id": len(self.rows) + 1,
                "task": task_id,
                "score": score,
                "model_version": "",
            }
            if (result := results.get(task_id, [])) != ["invalid"]:
                self.rows.append(FullPrediction(result=result, **fields))
        self._maybe_fail()

    def change_slot(self, prediction_id, _task_id, score, result):
        self._check(result)
        self._maybe_fail()
        row = self.rows[prediction_id - 1]
        row.score, row.result = score, row.result if result is None else result
        self._maybe_fail()

    def _check(self, result):
        if result == ["invalid"]:
            raise Refused("injected", 400, {})

    def _maybe_fail(self):
        if self._pick.random() < self.failure_rate:
            raise Unreachable("injected")


@pytest.fixture
def slots(service, project):
    service.store.tasks(7).save([task(i) for i in range(1, 61)])
    return service.store.slots(7)


def publish(label_studio, service):
    writer = SlotWriter(label_studio, service.store, 7)
    with suppress(Unreachable):
        writer.write_singly(lambda *_: True)
    with suppress(Unreachable):
        readback.settle_claims(label_studio, service.store.slots(7), 7)
        if writer.import_is_due():
            writer.write_in_bulk()


class Killed(BaseException):
    pass


class Fuse:
    """Kills the job at its n-th step: a call to Label Studio, its answer, or a commit."""

    steps_left = -1

    def step(self, *_event):
        self.steps_left -= 1
        if self.steps_left == 0:
            raise Killed


TASKS = st.integers(1, 60)
ORDERS = st.lists(TASKS, max_size=8, unique=True)
PLANS = st.one_of(
    st.tuples(st.sampled_from(["head", "retrain", "labelled"]), ORDERS),
    st.tuples(st.just("refill"), st.builds(range, st.just(1), TASKS).map(list)),
)


@pytest.mark.slow
@settings(max_examples=40, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(history=st.lists(st.tuples(PLANS, st.integers(0, 14)), min_size=1, max_size=10))
def test_any_rankings_and_crashes_end_in_the_wanted_order(service, project, monkeypatch, history):
    monkeypatch.setattr(readback, "LATE_WRITE_SECONDS", 0)
    tasks, slots = service.store.tasks(7), service.store.slots(7)
    tasks.delete(tasks.ids())
    tasks.save([task(i) for i in range(1, 61)])
    label_studio, fuse, places = FlakyLabelStudio(), Fuse(), count()
    label_studio._maybe_fail = fuse.step
    # The order that the plans ask for, kept apart from the store's account of it.
    head, reserve, labelled = [], [], set()

    with killed_at_commits(fuse):
        for (kind, ids), steps in history:
            fuse.steps_left = -1
            if kind == "labelled":
                tasks.save([task(i, "text", answer(i, i, "a")) for i in ids])
                labelled.update(ids)
            elif kind == "retrain":
                front = {i: 0.7 - next(places) / 1e4 for i in reversed(ids)}
                slots.set_reserve(front, clear_head=True)
                head, reserve = [], ids + [i for i in reserve if i not in ids]
            else:
                reserve += [i for i in ids if i not in reserve]
                if kind == "head":
                    now = {
                        slot.task_id: slot.head_priority
                        for slot in slots.all("open")
                        if slot.head_priority
                    }
                    slots.set_head(
                        assign_priorities(ids, now, HEAD, slots.head_priorities_in_use())
                    )
                    head = ids
                slots.append(ids)
            fuse.steps_left = steps
            with suppress(Killed):
                publish(label_studio, service)
            assert len({row.task for row in label_studio.rows}) == len(label_studio.rows)
    fuse.steps_left = -1
    for _ in range(2):
        publish(label_studio, service)

    served = [row.task for row in sorted(label_studio.rows, key=lambda row: row.score)]
    wanted = head + [i for i in reserve if i not in head]
    assert [i for i in served if i not in labelled] == [i for i in wanted if i not in labelled]
    assert slots.count("outdated") == 0


@contextmanager
def killed_at_commits(fuse):
    real_writing = Slots._writing

    def writing(slots):
        with real_writing(slots) as db:
            yield db
            fuse.step()

    with patch.object(Slots, "_writing", contextmanager(writing)):
        yield


def test_a_row_that_may_still_arrive_is_not_sent_again(service, slots):
    label_studio = FlakyLabelStudio(failure_rate=1)
    slots.append(range(1, 41))
    publish(label_studio, service)
    label_studio.failure_rate = 0

    slots.set_head({1: 0.1})
    publish(label_studio, service)

    assert label_studio.rows == []
    assert slots.count("claimed") == 40


def test_the_wait_for_a_late_import_starts_when_it_times_out(service, slots, monkeypatch):
    class Hanging(FlakyLabelStudio):
        def import_slots(self, *_arguments):
            later = time.time() + 900
            monkeypatch.setattr(time, "time", lambda: later)
            raise Unreachable("injected")

    slots.append(range(1, 41))
    with pytest.raises(Unreachable):
        SlotWriter(Hanging(), service.store, 7).write_in_bulk()
    readback.settle_claims(Hanging(), slots, 7)

    assert slots.count("claimed") == 40


def test_an_import_that_met_a_locked_database_can_be_sent_again_at_once(service, slots):
    class Locked(FlakyLabelStudio):
        def import_slots(self, project_id, scores, results):
            super().import_slots(project_id, {1: scores[1]}, results)
            raise DatabaseLocked("injected")

    slots.append(range(1, 41))
    with pytest.raises(DatabaseLocked):
        SlotWriter(Locked(), service.store, 7).write_in_bulk()

    assert (slots.count("claimed"), slots.count("unsent")) == (0, 39)


def test_promotions_come_best_first_and_before_demotions(service, slots):
    label_studio = FlakyLabelStudio()
    slots.append(range(1, 41))
    slots.set_head({1: 0.1, 2: 0.11})
    publish(label_studio, service)

    slots.set_reserve({30: 0.5})
    slots.set_head({9: 0.09, 8: 0.08, 2: 0.11})

    assert [slot.task_id for slot in slots.to_write(10, with_new_reserve=True)] == [8, 9, 1, 30]


def test_a_task_deleted_meanwhile_does_not_stop_the_others(service, slots):
    class Deleting(FlakyLabelStudio):
        def create_slot(self, project_id, task_id, score, result):
            if task_id == 2:
                raise Refused("no such task", 400, {"task": ["does not exist"]})
            return super().create_slot(project_id, task_id, score, result)

    slots.append([1, 2, 3])
    publish(Deleting(), service)

    assert [slot.task_id for slot in slots.served()] == [1, 3]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(5))
def test_prelabels_arrive_despite_failures_and_invalid_ones_are_dropped(
    service, slots, seed, monkeypatch
):
    monkeypatch.setattr(readback, "LATE_WRITE_SECONDS", 0)
    label_studio, pick, wanted = FlakyLabelStudio(seed, failure_rate=0.2), random.Random(seed), {}
    for step in range(12):
        changes = {i: pick.choice([[], [step], ["invalid"]]) for i in pick.sample(range(1, 61), 20)}
        wanted |= changes
        service.store.prelabels(7).save(changes)
        slots.append(range(1, 61 if seed % 2 else 5 * step + 6))
        publish(label_studio, service)
    label_studio.failure_rate = 0
    for _ in range(3):
        publish(label_studio, service)

    valid = {i: [] if wanted.get(i) == ["invalid"] else wanted.get(i, []) for i in range(1, 61)}
    assert sorted((row.task, row.result) for row in label_studio.rows) == sorted(valid.items())
