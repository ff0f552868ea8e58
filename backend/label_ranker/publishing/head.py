"""The head: the few tasks above the reserve that every live round reorders."""

from collections.abc import Sequence

from label_ranker.publishing.held import active_annotators, guess_locks
from label_ranker.ranker import Ranker, Work
from label_ranker.scores import HEAD, assign_scores
from label_ranker.store.slots import Slots

_FEWEST_FREE = 8
_MOST_FREE = 48
# How many times the head's length is ranked, to see where its present tasks fall.
_LOOK_AHEAD = 3


def plan_head(slots: Slots, ranker: Ranker, work: Work) -> None:
    """Save a head of the held tasks and then enough free ones for all to submit at once."""
    annotators = active_annotators(work.answers)
    held, abandoned = guess_locks(slots, annotators)
    size = min(max(annotators, _FEWEST_FREE), _MOST_FREE)
    barred = abandoned + [place.task_id for place in slots.claimed()]
    ranking = ranker.best(work, size * _LOOK_AHEAD, chosen=held, barred=barred)

    leading = slots.leading(len(held) + _MOST_FREE * _LOOK_AHEAD)
    free = [place.task_id for place in leading if place.task_id not in held]
    order = held + steady_order(ranking, free, size)
    current = {place.task_id: place.head for place in leading if place.head is not None}
    if current or order != [place.task_id for place in leading[: len(order)]]:
        slots.set_head(assign_scores(order, current, HEAD, slots.head_scores_in_use()))


def steady_order(ranking: Sequence[int], present: Sequence[int], size: int) -> list[int]:
    """The first `size` of `ranking`, except that tasks near their `present` place keep it.

    "Near" widens with depth: the first place is served now, the tenth only after later rounds.
    """
    present_place = {task: place for place, task in enumerate(present)}

    def steady_place(entry: tuple[int, int]) -> int:
        rank, task = entry
        place = present_place.get(task, rank)
        return place if max(rank, place) <= 2 * min(rank, place) else rank

    return [task for _, task in sorted(enumerate(ranking), key=steady_place)[:size]]
