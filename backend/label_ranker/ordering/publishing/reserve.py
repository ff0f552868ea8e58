"""The reserve: the deep order that people label from when the head runs out or we are down."""

import random
from itertools import islice

from label_ranker.label_studio.priorities import (
    RESERVE,
    UNRANKED_START,
    assign_scores,
    reserve_before,
    reserve_score,
    unreadable_score,
)
from label_ranker.ordering.learner_cache import ProjectLearner
from label_ranker.ordering.publishing.held import active_annotators, guess_locks
from label_ranker.ordering.publishing.randoms import Placed, mix_in_randoms
from label_ranker.store.slots import Slots
from label_ranker.store.tables import Project

# The size of the reserve while a project's tasks are still being read.
OPENING_ROWS = 500
# Below this, new tasks get a row without waiting for their features or for an import.
FEWEST_ROWS = 100


def needs_refill(*, open_tasks: int, with_slot: int, size: int) -> bool:
    """If every ranked task is locked, Label Studio says that none is left; so never run low."""
    return with_slot < open_tasks and (open_tasks <= size or with_slot < size / 2)


def plan_stopgap(slots: Slots, size: int) -> None:
    """If the order has nearly run dry, add new tasks at random and do not wait to rank them."""
    wanted = min(FEWEST_ROWS, size // 4) - slots.count_new(up_to=FEWEST_ROWS)
    if wanted > 0:
        new = [task_id for task_id, is_readable in slots.open_tasks_without_slot() if is_readable]
        slots.append(random.sample(new, min(wanted, len(new))))


def plan_refill(slots: Slots, learner: ProjectLearner, size: int) -> Placed:
    """Append the best tasks that have no slot until `size` open tasks have one, and return them."""
    queued = [p.task_id for p in sorted(slots.of_open_tasks(), key=lambda place: place.wanted)]
    room = max(size - len(queued), 0)
    mixed = mix_in_randoms(slots, learner, learner.rank(room, chosen=queued), ahead=queued)
    best = dict(islice(mixed.items(), room))
    slots.append(list(best))
    slots.mark_random({task_id: True for task_id in best if best[task_id]})
    if not learner.is_complete:
        return best
    # Skipped, partly voted and unreadable tasks are not ranked, but must still be served.
    known = set(learner.features.task_ids.tolist())
    rest = slots.open_tasks_without_slot()
    readable = [task_id for task_id, is_readable in rest if is_readable and task_id in known]
    slots.append(readable[: max(size - slots.count_open(), 0)])
    unreadable = [i for i, is_readable in rest if not is_readable or i in learner.features.faults]
    slots.set_homes(
        {i: unreadable_score(i) for i in unreadable[: max(size - slots.count_open(), 0)]}
    )
    return best


def plan_unreadable(slots: Slots, learner: ProjectLearner) -> None:
    """Send to the end the tasks whose files turn out unreadable, and bring back those that heal."""
    places = slots.of_open_tasks()
    failed = [
        p.task_id
        for p in places
        if p.task_id in learner.features.faults and p.wanted < UNRANKED_START
    ]
    slots.set_homes({task_id: unreadable_score(task_id) for task_id in failed}, leave_head=True)
    last = {p.task_id for p in places if p.home == unreadable_score(p.task_id)}
    if healed := last.intersection(learner.features.task_ids.tolist()):
        others = set(learner.features.task_ids.tolist()) - healed
        queued = others.intersection(place.task_id for place in places)
        slots.requeue(learner.rank(len(healed), chosen=queued, barred=others))


def plan_rewrite(slots: Slots, learner: ProjectLearner, project: Project) -> Placed:
    """Put the best tasks in front of the rest of the reserve, empty the head, and return them."""
    held, abandoned = guess_locks(slots, active_annotators(learner.snapshot.annotations))
    # As many labels will follow this retrain as followed the last.
    speed = project.labels_seen - project.labels_at_retrain or None
    depth = project.options.depth
    ranked = learner.rank(depth, chosen=held, barred=abandoned, speed=speed)
    mixed = mix_in_randoms(slots, learner, ranked, ahead=held, barred=abandoned)
    best = dict(islice(mixed.items(), depth))
    order = held + list(best)
    slots.abandon_reserve_writes()
    homes = {place.task_id: place.home for place in slots.of_open_tasks()}
    moving = set(order)
    staying = (home for task_id, home in homes.items() if task_id not in moving and home in RESERVE)
    band = reserve_before(min([reserve_score(project.reserve_places_used), *staying]))
    in_use = {score for p in slots.all() for score in (p.home, p.published) if score is not None}
    slots.set_homes(assign_scores(order, homes, band, in_use), clear_head=True)
    slots.mark_random(best)
    return best
