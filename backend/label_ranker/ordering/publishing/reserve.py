"""The reserve: the deep order that people label from when the head runs out or we are down.

Tasks that no ranking holds, as they are unreadable, answered or skipped, get their places here too.
"""

import random
from itertools import islice

from label_ranker.label_studio import priorities
from label_ranker.labelling.snapshot import LabelSnapshot
from label_ranker.ordering.learner_cache import Picks, ProjectLearner
from label_ranker.ordering.publishing.held import active_annotators, guess_locks
from label_ranker.store.slots import Slots
from label_ranker.store.tables import Project

# Both set by judgement: one import of a few seconds, and more slots than a team holds at once.
OPENING_SLOTS = 500  # The size of the reserve while a project's tasks are still being read.
FEWEST_SLOTS = 100  # Below this, new tasks get a slot without waiting for features or an import.


def needs_refill(*, open_tasks: int, with_slot: int, size: int) -> bool:
    """Tell whether the reserve is low. Were all of it locked, people would be told to stop."""
    return with_slot < open_tasks and (open_tasks <= size or with_slot < size / 2)


def plan_stopgap(slots: Slots, size: int) -> None:
    """If the order has nearly run dry, add new tasks at random and do not wait to rank them."""
    wanted = min(FEWEST_SLOTS, size // 4) - slots.count("new", up_to=FEWEST_SLOTS)
    if wanted > 0:
        new = [task_id for task_id, is_readable in slots.open_tasks_without_slot() if is_readable]
        slots.append(random.sample(new, min(wanted, len(new))))


def plan_refill(slots: Slots, learner: ProjectLearner, size: int) -> Picks:
    """Append the best tasks that have no slot until `size` open tasks have one, and return them."""
    queued = [slot.task_id for slot in sorted(slots.all("open"), key=lambda slot: slot.priority)]
    room = max(size - len(queued), 0)
    mixed = learner.mix_in_randoms(slots, learner.rank(room, chosen=queued), ahead=queued)
    best = dict(islice(mixed.items(), room))
    slots.append(list(best))
    slots.mark_random({task_id: True for task_id in best if best[task_id]})
    if not learner.is_complete:
        return best
    # Skipped, partly voted and unreadable tasks are not ranked, but must still be served.
    known = set(learner.features.task_ids.tolist())
    rest = slots.open_tasks_without_slot()
    readable = [task_id for task_id, is_readable in rest if is_readable and task_id in known]
    slots.append(readable[: max(size - slots.count("open"), 0)])
    unreadable = [i for i, is_readable in rest if not is_readable or i in learner.features.faults]
    room = max(size - slots.count("open"), 0)
    slots.set_reserve({i: priorities.unreadable_priority(i) for i in unreadable[:room]})
    return best


def plan_unreadable(slots: Slots, learner: ProjectLearner) -> None:
    """Send to the end the tasks whose files turn out unreadable, and bring back those that heal."""
    by_task = {slot.task_id: slot for slot in slots.all("open")}
    faulty = by_task.keys() & learner.features.faults
    failed = [i for i in sorted(faulty) if by_task[i].priority < priorities.UNRANKED_START]
    slots.set_reserve({i: priorities.unreadable_priority(i) for i in failed}, leave_head=True)
    readable = set(learner.features.task_ids.tolist())
    if healed := {i for i, slot in by_task.items() if slot.is_unreadable} & readable:
        others = readable - healed
        slots.requeue(learner.rank(len(healed), chosen=others & by_task.keys(), barred=others))


def plan_answered(slots: Slots, snapshot: LabelSnapshot, *, serves_them_first: bool) -> bool:
    """Put the tasks that need another vote before the head, and those that all skip last.

    `serves_them_first` is whether Label Studio does so by itself, whatever the priorities.
    Returns whether any task moved.
    """
    wanted = {i: priorities.shunned_priority(i) for i in snapshot.shunned - snapshot.closed}
    if not serves_them_first:
        started = {each.task_id for each in snapshot.annotations if not each.is_skip}
        wanted = {i: priorities.reopened_priority(i) for i in started - snapshot.closed} | wanted
    present = {(slot.task_id, slot.priority) for slot in slots.of_tasks(list(wanted))}
    if moving := dict(wanted.items() - present):
        slots.set_reserve(moving, leave_head=True)
    return bool(moving)


def plan_rewrite(slots: Slots, learner: ProjectLearner, project: Project) -> Picks:
    """Plan a deep retrain: empty the head, lead the reserve with the best tasks, return those."""
    held, abandoned = guess_locks(slots, active_annotators(learner.snapshot.annotations))
    # As many labels will follow this retrain as followed the last.
    speed = project.labels_seen - project.labels_at_retrain or None
    depth = project.options.depth
    ranked = learner.rank(depth, chosen=held, barred=abandoned, speed=speed)
    mixed = learner.mix_in_randoms(slots, ranked, ahead=held, barred=abandoned)
    best = dict(islice(mixed.items(), depth))
    order = held + list(best)
    slots.abandon_reserve_writes()
    current = {slot.task_id: slot.reserve_priority for slot in slots.all("open")}
    staying = [current[i] for i in current.keys() - order if current[i] in priorities.RESERVE]
    end = priorities.reserve_priority(project.reserve_positions_used)
    band = priorities.reserve_before(min([end, *staying]))
    pairs = ((slot.reserve_priority, slot.published_priority) for slot in slots.all())
    in_use = {priority for pair in pairs for priority in pair if priority is not None}
    slots.set_reserve(priorities.assign_priorities(order, current, band, in_use), clear_head=True)
    slots.mark_random(best)
    return best
