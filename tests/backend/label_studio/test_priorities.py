import random
from itertools import pairwise

import pytest

from label_ranker.label_studio.priorities import (
    HEAD,
    RESERVE,
    assign_priorities,
    reserve_before,
    reserve_positions_up_to,
    reserve_priority,
    unreadable_priority,
)


def changed(before, after):
    return {task for task in after if after[task] != before.get(task)}


def test_the_same_order_needs_no_write():
    scores = assign_priorities([3, 1, 2], {}, HEAD, set())
    assert assign_priorities([3, 1, 2], scores, HEAD, set(scores.values())) == scores


@pytest.mark.parametrize(
    ("order", "moved"),
    [([9, 1, 2, 3, 4], {9}), ([1, 2, 9, 3, 4], {9}), ([2, 3, 4, 1], {1}), ([4, 1, 2, 3], {4})],
)
def test_only_the_tasks_that_moved_get_a_new_score(order, moved):
    before = assign_priorities([1, 2, 3, 4], {}, HEAD, set())
    after = assign_priorities(order, before, HEAD, set(before.values()))
    assert sorted(after, key=after.get) == order
    assert changed(before, after) == moved


@pytest.mark.parametrize("habit", ["front", "second", "back", "anywhere"])
def test_thousands_of_rounds_stay_in_band_in_order_and_untied(habit):
    pick = random.Random(0)
    order, scores, everyone = list(range(10)), {}, {}
    for new in range(10, 3_000):
        order.insert({"front": 0, "second": 1, "back": 10}.get(habit, pick.randrange(10)), new)
        order.remove(pick.choice([task for task in order if task != new]))
        scores = assign_priorities(order, scores, HEAD, set(everyone.values()))
        everyone |= scores
        assert all(a < b for a, b in pairwise([HEAD.low, *map(scores.get, order), HEAD.high]))
    assert len(set(everyone.values())) == len(everyone)


def test_a_deep_order_goes_before_the_reserve_and_after_the_head():
    scores = assign_priorities(range(2_000), {}, reserve_before(reserve_priority(0)), set())
    assert all(HEAD.high < score < reserve_priority(0) for score in scores.values())


def test_appends_come_after_a_score_that_was_read_back():
    for place in (0, 1, 19_999, 10**7):
        assert reserve_priority(
            reserve_positions_up_to(reserve_priority(place))
        ) > reserve_priority(place)
    assert reserve_positions_up_to(unreadable_priority(5)) == 0
    assert (
        reserve_priority(10**9) < unreadable_priority(1) < unreadable_priority(2**31) < RESERVE.high
    )
