"""Mixes tasks that are drawn at random into an order. They are the fair test of the model."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

Task = TypeVar("Task")


def with_random_share(
    ranked: Iterable[Task], shuffled: Iterable[Task], share: float, *, since_last: int = 0
) -> Iterator[tuple[Task, bool]]:
    """Each task of `ranked`, and whether it is one of the random ones in between.

    A random one is the first of `shuffled` that has no earlier place, even if it was ranked for a
    later one. So it is a fair draw from the tasks that are still unlabelled when its turn comes.
    `since_last` ranked tasks have gone out since the last random one.
    """
    placed: set[Task] = set()
    unplaced = (task for task in shuffled if task not in placed)
    owed = min(1.0, share * (since_last + 1))
    for task in ranked:
        while owed > 1 - 1e-9 and task not in placed:
            for drawn in unplaced:
                placed.add(drawn)
                yield drawn, True
                break
            else:
                share = 0
            owed += share - 1
        if task not in placed:
            placed.add(task)
            yield task, False
            owed += share
