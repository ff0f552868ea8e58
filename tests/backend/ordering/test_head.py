import time

import pytest

from label_ranker.ordering.publishing import held
from label_ranker.ordering.publishing.head import steady_order
from label_ranker.ordering.publishing.reserve import needs_refill
from tests.support.stored import answer, task


def test_the_first_places_follow_the_ranking_and_the_others_are_left_alone():
    assert steady_order([9, 4, 3, 2, 1], present=[1, 2, 3, 4], size=5, renewed=2) == [9, 4, 1, 2, 3]


def test_the_task_that_ranks_worst_makes_room():
    assert steady_order([9, 8, 4, 3, 1], present=[1, 2, 3, 4], size=4, renewed=1) == [9, 1, 3, 4]


def test_a_short_head_is_filled_from_the_ranking():
    assert steady_order([9, 8, 1, 7, 6], present=[1], size=4, renewed=1) == [9, 1, 8, 7]


def test_a_head_that_is_wholly_renewed_is_the_ranking():
    assert steady_order([9, 8, 1, 7], present=[1, 2, 3], size=3, renewed=3) == [9, 8, 1]


def test_only_recent_annotators_are_active():
    answers = [answer(1, 1, "a"), answer(2, 1, "a"), answer(3, 2, None), answer(4, 3, "a", age=700)]
    assert held.active_annotators(answers) == 2


def test_a_task_counts_as_held_for_ten_minutes_at_most(service, project, monkeypatch):
    service.store.tasks(7).save([task(i) for i in range(1, 6)])
    slots = service.store.slots(7)
    slots.append([5, 4, 3, 2, 1])
    slots.record({slot.task_id: (slot.task_id, slot.reserve_priority) for slot in slots.all()})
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
