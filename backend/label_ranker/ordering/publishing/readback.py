"""Learns from Label Studio which of our rows it really has."""

import time
from collections.abc import Collection

from label_ranker.label_studio.client import LabelStudio
from label_ranker.label_studio.payloads import Prediction
from label_ranker.label_studio.priorities import RESERVE, reserve_positions_up_to
from label_ranker.store import Store
from label_ranker.store.slots import Slots

# Label Studio may still apply a write after we stopped waiting for its answer.
LATE_WRITE_SECONDS = 90
_ROWS_THAT_DOUBLE_IT = 10_000
_MOST_READ_SINGLY = 10


def settle_claims(
    label_studio: LabelStudio, slots: Slots, project_id: int, finished: Collection[int] = ()
) -> int:
    """Look for the rows that were sent with no known outcome, and return how many are there.

    A missing one may be sent again if its write is known to have `finished`, or is long past.
    """
    claimed = slots.all("claimed")
    long_ago = time.time() - LATE_WRITE_SECONDS * (1 + len(claimed) / _ROWS_THAT_DOUBLE_IT)
    if len(claimed) > _MOST_READ_SINGLY:
        rows = label_studio.our_predictions(project_id)
    else:
        rows = [
            row
            for slot in claimed
            for row in label_studio.our_predictions(project_id, slot.task_id)
        ]
    by_task = _first_by_task(rows)
    found = {
        slot.task_id: _state(by_task[slot.task_id]) for slot in claimed if slot.task_id in by_task
    }
    lost = {
        slot.task_id: (None, None)
        for slot in claimed
        if slot.task_id in finished or (slot.sent_at or 0) < long_ago
    }
    slots.record({**lost, **found}, only_claimed=True)
    return len(found)


def read_back_all(label_studio: LabelStudio, store: Store, project_id: int) -> None:
    """Take Label Studio's word for every row: someone deleted or added some, or we lost our store.

    No write of ours may be under way.
    """
    rows = label_studio.our_predictions(project_id)
    by_task = _first_by_task(rows)
    for row in rows:
        if row is not by_task[row.task]:
            label_studio.delete_prediction(row.id)

    slots = store.slots(project_id)
    known = {slot.task_id: slot for slot in slots.all()}
    priorities = {
        task_id: row.score
        for task_id, row in by_task.items()
        if task_id not in known and row.score is not None and row.score in RESERVE
    }
    slots.skip_positions(max(map(reserve_positions_up_to, priorities.values()), default=0))
    slots.append(list(by_task))
    slots.set_reserve(priorities)
    slots.mark_new_results(list(store.prelabels(project_id).of(list(by_task.keys() - known))))
    gone = {task_id: (None, None) for task_id, slot in known.items() if slot.prediction_id}
    slots.record({**gone, **{task_id: _state(row) for task_id, row in by_task.items()}})


def _first_by_task(rows: list[Prediction]) -> dict[int, Prediction]:
    return {row.task: row for row in reversed(rows)}


def _state(row: Prediction) -> tuple[int, float | None]:
    return row.id, row.score
