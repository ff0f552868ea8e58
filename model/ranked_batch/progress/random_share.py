"""Mixes tasks that are drawn at random into an order. They are the fair test of the model."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from math import ceil

SHORTEST_STRETCH = 20  # The fewest recent tasks over which the share is kept. Set by judgement.


def with_random_share[Task](
    ranked: Iterable[Task], shuffled: Iterable[Task], share: float, *, earlier: Iterable[bool] = ()
) -> Iterator[tuple[Task, bool]]:
    """Yield the ranked tasks with random ones in between, and with each whether it is random.

    A random one is the first of `shuffled` that has no earlier place, even if it was ranked for a
    later one. So it is a fair draw from the tasks that are still unlabelled when its turn comes.
    `earlier` tells, of the tasks that went out before, whether each was random.
    """
    placed: set[Task] = set()
    unplaced = (task for task in shuffled if task not in placed)
    # The share is kept over a short stretch, so that an old shortfall causes no long run.
    recent = deque(earlier, maxlen=max(SHORTEST_STRETCH, ceil(2 / share) if share else 0) - 1)
    for task in ranked:
        while task not in placed:
            is_due = sum(recent) + 1 <= share * (len(recent) + 1) + 1e-9
            drawn = list(islice(unplaced, int(is_due)))
            chosen = drawn[0] if drawn else task
            placed.add(chosen)
            recent.append(bool(drawn))
            yield chosen, bool(drawn)
