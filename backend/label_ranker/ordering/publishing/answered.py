"""Orders the open tasks that no ranking holds, because someone has answered or skipped them."""

from label_ranker.label_studio.priorities import reopened_priority, shunned_priority
from label_ranker.labelling.snapshot import LabelSnapshot
from label_ranker.store.slots import Slots


def plan_answered(slots: Slots, snapshot: LabelSnapshot, *, serves_them_first: bool) -> bool:
    """Put the tasks that need another vote before the head, and those that all skip last.

    `serves_them_first` is whether Label Studio does so by itself, whatever the priorities.
    Returns whether any task moved.
    """
    wanted = {task_id: shunned_priority(task_id) for task_id in snapshot.shunned - snapshot.closed}
    if not serves_them_first:
        started = {answer.task_id for answer in snapshot.annotations if not answer.is_skip}
        wanted = {i: reopened_priority(i) for i in started - snapshot.closed} | wanted
    present = {(slot.task_id, slot.priority) for slot in slots.of_tasks(list(wanted))}
    if moving := dict(wanted.items() - present):
        slots.set_reserve(moving, leave_head=True)
    return bool(moving)
