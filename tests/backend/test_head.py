import time

import pytest

from label_ranker.publishing import held
from label_ranker.publishing.head import steady_order
from label_ranker.publishing.reserve import needs_refill
from tests.support.stored import answer, task


def test_a_new_best_task_goes_first():
    assert steady_order([9, 1, 2, 3], present=[1, 2, 3], size=3) == [9, 1, 2]
    assert steady_order([2, 1, 3], present=[1, 2, 3], size=3) == [2, 1, 3]


def test_tasks_near_their_place_are_left_alone():
    present = list(range(8))
    assert steady_order([0, 1, 3, 2, 7, 6, 5, 4], present, size=8) == present


def test_a_task_far_from_its_place_is_dropped():
    assert steady_order([0, 2, 3, 4, 5, 6, 1], present=[0, 1, 2, 3], size=4) == [0, 2, 3, 4]


def test_only_recent_annotators_are_active():
    answers = [answer(1, 1, "a"), answer(2, 1, "a"), answer(3, 2, None), answer(4, 3, "a", age=700)]
    assert held.active_annotators(answers) == 2


def test_a_task_counts_as_held_for_ten_minutes_at_most(service, project, monkeypatch):
    service.store.tasks(7).save([task(i) for i in range(1, 6)])
    slots = service.store.slots(7)
    slots.append([5, 4, 3, 2, 1])
    slots.record({place.task_id: (place.task_id, place.home) for place in slots.all()})
    now = time.time()
    assert held.guess_locks(slots, 2) == ([5, 4], [])

    monkeypatch.setattr(time, "time", lambda: now + held.HELD_SECONDS + 9)
    assert held.guess_locks(slots, 2) == ([3, 2], [4, 5])

    monkeypatch.setattr(time, "time", lambda: now + held.LOCK_SECONDS + 9)
    assert held.guess_locks(slots, 1) == ([5], [2, 3])


@pytest.mark.parametrize(
    ("open_tasks", "with_slot", "expected"),
    [(100, 100, False), (100, 99, True), (500, 50, False), (500, 49, True), (0, 0, False)],
)
def test_a_reserve_of_100_is_refilled_below_half_or_when_all_fit(open_tasks, with_slot, expected):
    assert needs_refill(open_tasks=open_tasks, with_slot=with_slot, size=100) is expected
