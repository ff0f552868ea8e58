"""The head: the few tasks above the reserve that every live round reorders."""

from collections.abc import Sequence

from label_ranker.label_studio.priorities import HEAD, assign_priorities
from label_ranker.ordering.learner_cache import Picks, ProjectLearner
from label_ranker.ordering.publishing.held import active_annotators, guess_locks
from label_ranker.store.slots import Slots

# Set by judgement: a longer head keeps more people supplied, and costs more writes in each round.
_FEWEST_FREE = 8  # The head has one free task for each annotator, but at least this many
_MOST_FREE = 48  # and at most this many.
_FEWEST_RENEWED = 3  # A round gives at least this many leading positions to the newest ranking.
_LOOK_AHEAD = 3  # How many times the head's length is ranked, to see where its present tasks fall.


def plan_head(
    slots: Slots, learner: ProjectLearner, new_labels: int | None, *, backs_off: bool
) -> Picks:
    """Save a head of the held tasks and then enough free ones for all to submit at once.

    `new_labels` came since the last plan. With None, nothing of that plan is trusted.
    If it `backs_off`, held tasks are not promoted: most will be finished by the next plan.
    Returns the free tasks. Nothing is sent to Label Studio here; `writes` does that.
    """
    annotators = active_annotators(learner.snapshot.annotations)
    held, abandoned = guess_locks(slots, annotators)
    size = min(max(annotators, _FEWEST_FREE), _MOST_FREE)
    barred = abandoned + [slot.task_id for slot in slots.all("claimed")]
    speed = max(annotators, new_labels or 1)
    ranking = learner.rank(size * _LOOK_AHEAD, chosen=held, barred=barred, speed=speed)

    leading = slots.leading(len(held) + _MOST_FREE * _LOOK_AHEAD)
    current = {
        slot.task_id: slot.head_priority for slot in leading if slot.head_priority is not None
    }
    not_free = {*held, *abandoned, *learner.snapshot.by_task}
    were_random = [slot.task_id for slot in leading if slot.is_random and slot.task_id in current]
    present = [i for i in current if i not in not_free and i not in were_random]
    renewed = min(size, size if new_labels is None else max(_FEWEST_RENEWED, 2 * new_labels))
    ranked = steady_order(ranking, present, size, renewed)
    # Only as far as people get before the next round, or each round would have to move it up.
    soon = max(renewed, annotators)
    free = learner.mix_in_randoms(slots, ranked[:soon], ahead=held, barred=barred)
    free |= {task_id: False for task_id in ranked[soon:] if task_id not in free}
    in_head = {slot.task_id for slot in leading if slot.is_published_in_head}
    order = [task_id for task_id in held if not backs_off or task_id in in_head] + list(free)
    if current or order != [slot.task_id for slot in leading[: len(order)]]:
        slots.set_head(assign_priorities(order, current, HEAD, slots.head_priorities_in_use()))
    slots.mark_random({task_id: False for task_id in were_random if task_id not in not_free} | free)
    return free


def steady_order(
    ranking: Sequence[int], present: Sequence[int], size: int, renewed: int
) -> list[int]:
    """Take the first `renewed` of `ranking`, then the best `present` tasks where they stand.

    Only the first tasks are served before the next round. In a large pool each label reshuffles
    the others among tasks of almost equal worth, and following that would only cost writes.
    """
    first = list(ranking[:renewed])
    rank = {task: position for position, task in enumerate(ranking)}
    behind = [task for task in present if task not in first]
    best = sorted(behind, key=lambda task: rank.get(task, len(rank)))[: size - len(first)]
    new = [task for task in ranking[renewed:] if task not in present]
    return (first + [task for task in behind if task in best] + new)[:size]
