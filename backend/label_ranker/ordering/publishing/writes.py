"""Writes the saved order to Label Studio, singly or in bulk."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus

from label_ranker.errors import Problem
from label_ranker.label_studio.client import LabelStudio, Result
from label_ranker.label_studio.session import DatabaseLocked, Refused, TokenRefused, Unreachable
from label_ranker.label_studio.sqlite_turns import working_time
from label_ranker.ordering.publishing.readback import settle_claims
from label_ranker.ordering.publishing.reserve import FEWEST_SLOTS
from label_ranker.store import Store
from label_ranker.store.slots import Slot

# An import recounts every task that has a slot. That costs what one single write does for each 25.
_RECOUNTED_PER_WRITE = 25
_FEWEST_IN_BULK = 25  # Fewer take about a second singly, which no import is worth; by judgement.
_MOST_WRITES_A_ROUND = 200  # More than a round has time for, at tens of milliseconds each.


@dataclass
class WriteSummary:
    """How many slots a round wrote, when it wrote the first, and whether any were left."""

    count: int = 0
    first_at: float | None = None
    is_cut_short: bool = False


class SlotWriter:
    """Makes one project's slots in Label Studio match those in the store."""

    def __init__(
        self,
        label_studio: LabelStudio,
        store: Store,
        project_id: int,
        note_change: Callable[[float], None] = lambda _seconds: None,
    ) -> None:
        self._note_change = note_change
        self._label_studio = label_studio
        self._id = project_id
        self._slots = store.slots(project_id)
        self._tasks = store.tasks(project_id)
        self._prelabels = store.prelabels(project_id)
        self._facts = store.facts(project_id)

    def write_singly(self, may_go_on: Callable[[float, bool], bool]) -> WriteSummary:
        """Write the head, then the reserve, while `may_go_on(last write's seconds, in head)`."""
        # The supply job may be busy for a while, so when few slots are left we start on them.
        leave_for_import = self.import_is_due() and self._slots.count("served") >= FEWEST_SLOTS
        due = self._slots.to_write(_MOST_WRITES_A_ROUND, with_new_reserve=not leave_for_import)
        written = WriteSummary(is_cut_short=len(due) == _MOST_WRITES_A_ROUND)
        for slot in due:
            started = working_time()
            if slot.prediction_id is not None:
                self._change(slot, slot.prediction_id)
            elif claimed := self._slots.claim([slot.task_id]):
                self._create(slot.task_id, claimed[slot.task_id])
            written.count += 1
            written.first_at = written.first_at or time.time()
            is_in_head = slot.head_priority is not None or slot.is_published_in_head
            if not may_go_on(working_time() - started, is_in_head):
                written.is_cut_short = True
                break
        if written.count:
            self._facts.note_written()
        return written

    def import_is_due(self) -> bool:
        """Tell whether one import would be quicker than sending the new slots singly."""
        unsent = self._slots.count("unsent")
        is_many = unsent >= _FEWEST_IN_BULK
        return is_many and unsent * _RECOUNTED_PER_WRITE > self._slots.count("published")

    def write_in_bulk(self) -> None:
        """Create every missing slot in one import."""
        priorities = self._slots.claim([slot.task_id for slot in self._slots.all("unsent")])
        if not priorities:
            return
        results = self._prelabels.of(list(priorities))
        try:
            self._label_studio.import_slots(self._id, priorities, results)
        except Refused, TokenRefused, DatabaseLocked:
            # One deleted task or a lock fails the call, possibly after other slots went in.
            settle_claims(self._label_studio, self._slots, self._id, finished=priorities)
            raise
        except Unreachable:
            self._slots.renew_claims(list(priorities))
            raise
        found = settle_claims(self._label_studio, self._slots, self._id, finished=priorities)
        # A pre-label that does not fit the config must not keep its task out of the order.
        dropped = {slot.task_id for slot in self._slots.all("unsent")} & results.keys()
        self._prelabels.refuse(list(dropped))
        if not found and not dropped:
            raise Problem("Label Studio accepted an import of scores but kept none of them.")

    def _create(self, task_id: int, priority: float) -> None:
        result = self._prelabels.of([task_id]).get(task_id, [])
        try:
            created = self._label_studio.create_slot(self._id, task_id, priority, result)
        except Unreachable:
            self._slots.renew_claims([task_id])
            raise
        except (Refused, TokenRefused) as error:
            self._slots.record({task_id: (None, None)})
            if isinstance(error, Refused) and "task" in error.fields:
                self._tasks.delete([task_id])
            elif not self._drops_prelabel(task_id, result, error):
                raise
        else:
            self._slots.record({task_id: (created, priority)})

    def _change(self, slot: Slot, prediction_id: int) -> None:
        task_id = slot.task_id
        # A write of unknown outcome may have been one of a result.
        with_result = slot.has_new_result or slot.sent_at is not None
        self._slots.mark_sent(task_id, with_result=with_result)
        result = self._prelabels.of([task_id]).get(task_id, []) if with_result else None
        started = working_time()
        try:
            self._label_studio.change_slot(prediction_id, task_id, slot.priority, result)
        except Refused as error:
            if error.status == HTTPStatus.NOT_FOUND:
                self._slots.record({task_id: (None, None)})
            elif not self._drops_prelabel(task_id, result, error):
                raise
        else:
            self._note_change(working_time() - started)
            self._slots.record({task_id: (prediction_id, slot.priority)})

    def _drops_prelabel(self, task_id: int, result: Result | None, error: Problem) -> bool:
        """Give a pre-label up if it may be why a write was refused, and return whether so."""
        is_at_fault = isinstance(error, Refused) and error.status == HTTPStatus.BAD_REQUEST
        if result and is_at_fault:
            self._prelabels.refuse([task_id])
        return bool(result) and is_at_fault
