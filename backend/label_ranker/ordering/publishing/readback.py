"""Learns from Label Studio which of our slots it really has."""

import time
from collections.abc import Collection

from label_ranker.label_studio.client import LabelStudio
from label_ranker.label_studio.payloads import Prediction
from label_ranker.label_studio.priorities import RESERVE, reserve_positions_up_to
from label_ranker.store import Store
from label_ranker.store.slots import Slots

# Label Studio may still apply a write after we stopped waiting for it. All three by judgement.
LATE_WRITE_SECONDS = 90  # A missing slot is sent again only after this long.
_SLOTS_THAT_DOUBLE_IT = 10_000  # That wait grows with the size of the import.
_MOST_READ_SINGLY = 10  # For more, one listing of all the project's predictions is quicker.


def settle_claims(
    label_studio: LabelStudio, slots: Slots, project_id: int, finished: Collection[int] = ()
) -> int:
    """Look for the slots that were sent with no known outcome, and return how many are there.

    A missing one may be sent again if its write is known to have `finished`, or is long past.
    """
    claimed = {slot.task_id: slot.sent_at or 0 for slot in slots.all("claimed")}
    long_ago = time.time() - LATE_WRITE_SECONDS * (1 + len(claimed) / _SLOTS_THAT_DOUBLE_IT)
    if len(claimed) > _MOST_READ_SINGLY:
        there = label_studio.our_slots(project_id)
    else:
        there = [each for i in claimed for each in label_studio.our_slots(project_id, i)]
    found = {i: state for i, state in _oldest_by_task(there).items() if i in claimed}
    lost = [i for i, sent_at in claimed.items() if i in finished or sent_at < long_ago]
    slots.record(dict.fromkeys(lost, (None, None)) | found, only_claimed=True)
    return len(found)


def read_back_all(label_studio: LabelStudio, store: Store, project_id: int) -> None:
    """Take Label Studio's word for every slot: some were deleted or added, or we lost our store.

    No write of ours may be under way.
    """
    there = label_studio.our_slots(project_id)
    found = _oldest_by_task(there)
    for each in there:
        if each.id != found[each.task][0]:
            label_studio.delete_slot(each.id)

    slots = store.slots(project_id)
    known = {slot.task_id: slot for slot in slots.all()}
    new = {task_id: priority for task_id, (_, priority) in found.items() if task_id not in known}
    in_reserve = {i: priority for i, priority in new.items() if priority and priority in RESERVE}
    slots.skip_positions(max(map(reserve_positions_up_to, in_reserve.values()), default=0))
    slots.append(list(found))
    slots.set_reserve(in_reserve)
    slots.mark_new_results(list(store.prelabels(project_id).of(list(new))))
    # A write of unknown outcome may have been one of a pre-label, which a priority does not show.
    slots.mark_new_results([task_id for task_id, slot in known.items() if slot.sent_at])
    slots.record({i: (None, None) for i, slot in known.items() if slot.prediction_id} | found)


def _oldest_by_task(slots: list[Prediction]) -> dict[int, tuple[int | None, float | None]]:
    """Give the id and the priority of the oldest slot on each task."""
    return {each.task: (each.id, each.score) for each in reversed(slots)}
