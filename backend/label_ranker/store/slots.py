"""The order that we want Label Studio to have, beside the one that it has.

A slot is our prediction on one task. The number in it is its priority: the lowest is served first.
"""

import time
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, case, func, select, update

from label_ranker.base.batches import batches
from label_ranker.label_studio import priorities as bands
from label_ranker.label_studio.priorities import HEAD
from label_ranker.store.repository import ProjectRepository, Query
from label_ranker.store.tables import Annotation, Project, SlotRow, Task


class Slot(NamedTuple):
    """One task's slot, as it stood when it was read. `SlotRow` describes the fields."""

    task_id: int
    reserve_priority: float
    head_priority: float | None
    prediction_id: int | None
    published_priority: float | None
    sent_at: float | None
    has_new_result: bool
    is_random: bool

    @property
    def priority(self) -> float:
        """The priority that Label Studio should have."""
        return self.reserve_priority if self.head_priority is None else self.head_priority

    @property
    def is_unreadable(self) -> bool:
        """Whether it was sent to the end because its task cannot be read."""
        return self.reserve_priority == bands.unreadable_priority(self.task_id)

    @property
    def is_published_in_head(self) -> bool:
        """Whether Label Studio has it in the head now."""
        return self.published_priority is not None and self.published_priority in HEAD


_reserve, _head = SlotRow.reserve_priority, SlotRow.head_priority
_priority, _published = func.coalesce(_head, _reserve), SlotRow.published_priority
_ITS_TASK = (Task.project_id == SlotRow.project_id) & (Task.id == SlotRow.task_id)
_ITS_ANNOTATIONS = (Annotation.project_id == SlotRow.project_id) & (
    Annotation.task_id == SlotRow.task_id
)
# As a join, SQLite would start from the tasks, which can be many times the slots.
_IS_OPEN = select(Task.id).where(_ITS_TASK, Task.is_open).exists()
_IS_NEW = _IS_OPEN & ~select(Annotation.id).where(_ITS_ANNOTATIONS, ~Annotation.is_skip).exists()
_IS_PUBLISHED, _IS_SENT = SlotRow.prediction_id.is_not(None), SlotRow.sent_at.is_not(None)
_IS_CLAIMED, _IS_UNSENT = ~_IS_PUBLISHED & _IS_SENT, ~_IS_PUBLISHED & ~_IS_SENT
_IS_OUTDATED = _published.is_distinct_from(_priority) | _IS_SENT | SlotRow.has_new_result

Which = Literal["open", "new", "served", "unsent", "outdated", "claimed", "published"]
_CONDITIONS: dict[Which, ColumnElement[bool]] = {
    "open": _IS_OPEN,  # Its task is not finished.
    "new": _IS_NEW,  # Open, and nobody has answered its task.
    "served": _IS_OPEN & _published.is_not(None),  # Open, and in Label Studio's order.
    "unsent": _IS_OPEN & _IS_UNSENT,  # Open, and never sent to Label Studio.
    "outdated": _IS_OPEN & _IS_OUTDATED,  # Open, and Label Studio may differ from what we want.
    "claimed": _IS_CLAIMED,  # Sent with no known outcome. Sending it again could make two.
    "published": _IS_PUBLISHED,  # Known to exist in Label Studio.
}


class Slots(ProjectRepository):
    """The slots of one project. Each method is one transaction, safe beside the other job's."""

    table = SlotRow

    def all(self, which: Which | None = None) -> list[Slot]:
        """List every slot, those of finished tasks included, or those of one kind."""
        return self._slots(self._where(_CONDITIONS[which]) if which else self._where())

    def count(self, which: Which, up_to: int | None = None) -> int:
        """Count the slots of one kind."""
        some = self._where(_CONDITIONS[which]).limit(up_to).subquery()
        return int(self._values(select(func.count()).select_from(some))[0])

    def of_tasks(self, task_ids: Sequence[int]) -> list[Slot]:
        """List the slots of those tasks that have one."""
        return [Slot(*row) for row in self._rows_among(self._where(), SlotRow.task_id, task_ids)]

    def served(self, limit: int | None = None, *, only_new: bool = False) -> list[Slot]:
        """List the slots of open tasks, in the order that Label Studio has."""
        served = self._where(_IS_NEW if only_new else _IS_OPEN, _published.is_not(None))
        return self._slots(served.order_by(_published).limit(limit))

    def leading(self, limit: int) -> list[Slot]:
        """List the first slots of open tasks that nobody has answered, in the order we want."""
        return self._slots(self._where(_IS_NEW).order_by(_priority).limit(limit))

    def to_write(self, limit: int, *, with_new_reserve: bool) -> list[Slot]:
        """List the writes that are due: the head, reopened tasks, demotions, then the reserve."""
        is_early = (_published < HEAD.high) | (_reserve < HEAD.high)
        urgency = case((_head.is_not(None), 0), (is_early, 1), else_=2)
        due = self._where(_IS_OPEN, _IS_OUTDATED, ~_IS_CLAIMED)
        if not with_new_reserve:
            due = due.where(_IS_PUBLISHED | _head.is_not(None))
        return self._slots(due.order_by(urgency, _priority).limit(limit))

    def head_priorities_in_use(self) -> set[float]:
        """Give the priorities below the reserve that Label Studio has, so as to avoid ties."""
        return set(self._values(self._select(_published).where(_published < HEAD.high)))

    def open_tasks_without_slot(self) -> list[tuple[int, bool]]:
        """List the open tasks that have no slot: each one's id, and whether it is readable."""
        tasks = select(Task.id, Task.is_readable).outerjoin(SlotRow, _ITS_TASK)
        tasks = tasks.where(Task.project_id == self._project_id, Task.is_open)
        return list(map(tuple, self._rows(tasks.where(SlotRow.task_id.is_(None)))))

    def append(self, task_ids: Sequence[int]) -> None:
        """Give the tasks that have no slot one at the end of the reserve, in this order."""
        with self._writing() as db:
            self._append(db, task_ids)

    def requeue(self, task_ids: Sequence[int]) -> None:
        """Move slots to the end of the reserve, in this order."""
        with self._writing() as db:
            positions = enumerate(task_ids, start=self._take_positions(db, len(task_ids)))
            self._update_each(db, {i: {_reserve: bands.reserve_priority(n)} for n, i in positions})

    def skip_positions(self, used: int) -> None:
        """Have later appends come after the first `used` positions of the reserve."""
        with self._writing() as db:
            self._take_positions(db, max(used - self._take_positions(db, 0), 0))

    def set_head(self, priorities: Mapping[int, float]) -> None:
        """Make these the whole head. Every other slot goes back to its reserve priority."""
        with self._writing() as db:
            self._append(db, list(priorities))
            db.execute(self._update(_head.is_not(None), head_priority=None))
            self._update_each(db, {i: {_head: priority} for i, priority in priorities.items()})

    def set_reserve(
        self, priorities: Mapping[int, float], *, leave_head: bool = False, clear_head: bool = False
    ) -> None:
        """Set reserve priorities. With `leave_head` these leave the head; with `clear_head` all."""
        head = {_head: None} if leave_head else {}
        with self._writing() as db:
            self._append(db, list(priorities))
            self._update_each(db, {i: {_reserve: each, **head} for i, each in priorities.items()})
            if clear_head:
                db.execute(self._update(_head.is_not(None), head_priority=None))

    def abandon_reserve_writes(self) -> None:
        """Let slots stay where they are published, as a newer ranking makes a move pointless."""
        is_moving = (_published > HEAD.high) & (_published != _reserve)
        is_ranked = _reserve.between(HEAD.high, bands.UNRANKED_START)
        self._write(self._update(is_moving, is_ranked, reserve_priority=_published))

    def mark_random(self, is_random: Mapping[int, bool]) -> None:
        """Note for each of these tasks whether it was drawn at random."""
        self._write_each({i: {SlotRow.is_random: flag} for i, flag in is_random.items()})

    def random_ids(self) -> set[int]:
        """Give the tasks that were drawn at random."""
        return set(self._task_ids(SlotRow.is_random))

    def answered_behind(self, count: int) -> set[int]:
        """Give the answered tasks with at least `count` unanswered ones before them."""
        leading = self.served(count, only_new=True)
        if len(leading) < count:
            return set()
        is_answered = select(Annotation.id).where(_ITS_ANNOTATIONS).exists()
        return set(self._task_ids(_published > leading[-1].published_priority, is_answered))

    def mark_held(self, task_ids: Sequence[int]) -> None:
        """Note that someone is taken to have these tasks open. An earlier note stays."""
        is_new = SlotRow.task_id.in_(task_ids) & SlotRow.held_since.is_(None)
        self._write(self._update(is_new, held_since=time.time()))

    def held_since_before(self, when: float) -> set[int]:
        """Give the open tasks that have been held since before this time."""
        return set(self._task_ids(_IS_OPEN, SlotRow.held_since < when))

    def forget_holds(self, *, before: float) -> None:
        """Count the tasks that were held before this time as free again."""
        self._write(self._update(SlotRow.held_since < before, held_since=None))

    def schedule_removals(self, due_at: float) -> None:
        """Give the slots of newly finished tasks this time, and take it from reopened tasks."""
        has_time = SlotRow.removal_due_at.is_not(None)
        self._write(
            self._update(has_time, _IS_OPEN, removal_due_at=None),
            self._update(~has_time, _IS_PUBLISHED, ~_IS_OPEN, removal_due_at=due_at),
        )

    def removals_due(self, limit: int) -> list[int]:
        """List the finished tasks whose slots have waited their time, longest first."""
        due = self._where(_IS_PUBLISHED, SlotRow.removal_due_at < time.time())
        return self._values(due.order_by(SlotRow.removal_due_at).limit(limit))

    def postpone_removals(self, task_ids: Sequence[int], due_at: float) -> None:
        """Look at these finished tasks' slots again at this time."""
        self._write_each({i: {SlotRow.removal_due_at: due_at} for i in task_ids})

    def claim(self, task_ids: Sequence[int]) -> dict[int, float]:
        """Take the sole right to send these tasks' slots. Return the priorities of those we got."""
        priorities: dict[int, float] = {}
        with self._writing() as db:
            for batch in batches(task_ids):
                is_free = SlotRow.task_id.in_(batch) & _IS_UNSENT
                taken = self._update(is_free, sent_at=time.time(), has_new_result=False)
                priorities |= dict(db.execute(taken.returning(SlotRow.task_id, _priority)).all())
        return priorities

    def renew_claims(self, task_ids: Sequence[int]) -> None:
        """Count these claims from now, as a write may land after we have stopped waiting for it."""
        self._write_each({i: {SlotRow.sent_at: time.time()} for i in task_ids}, _IS_CLAIMED)

    def mark_sent(self, task_id: int, *, with_result: bool) -> None:
        """Note that a change is sent. Call it before reading the result, or a newer may be lost."""
        result = {"has_new_result": False} if with_result else {}
        self._write(self._update(SlotRow.task_id == task_id, sent_at=time.time(), **result))

    def mark_new_results(self, task_ids: Sequence[int]) -> None:
        """Have these tasks' pre-labels written again."""
        self._write_each({i: {SlotRow.has_new_result: True} for i in task_ids})

    def record(
        self, found: Mapping[int, tuple[int | None, float | None]], *, only_claimed: bool = False
    ) -> None:
        """Note each task's prediction id and priority in Label Studio, or (None, None) for none."""
        changes = {
            i: {SlotRow.prediction_id: prediction_id, _published: priority, SlotRow.sent_at: None}
            for i, (prediction_id, priority) in found.items()
        }
        self._write_each(changes, *([_IS_CLAIMED] if only_claimed else []))

    def _append(self, db: Connection, task_ids: Sequence[int]) -> None:
        # Writing first takes the lock, so the other job cannot add the same slots meanwhile.
        self._take_positions(db, 0)
        ids = self._select(SlotRow.task_id)
        have = {row.task_id for row in self._rows_among(ids, SlotRow.task_id, task_ids, db)}
        new = [task_id for task_id in task_ids if task_id not in have]
        positions = enumerate(new, start=self._take_positions(db, len(new)))
        rows = ({"task_id": i, _reserve.name: bands.reserve_priority(n)} for n, i in positions)
        self._insert(db, SlotRow, rows)

    def _take_positions(self, db: Connection, count: int) -> int:
        """Use up the next positions of the reserve, and return the first."""
        used = Project.reserve_positions_used
        project = update(Project).where(Project.id == self._project_id)
        return db.execute(project.values({used: used + count}).returning(used)).scalar_one() - count

    def _write_each(self, changes: Mapping[int, Mapping[Any, Any]], *where: Any) -> None:
        with self._writing() as db:
            self._update_each(db, changes, *where)

    def _update_each(
        self, db: Connection, changes: Mapping[int, Mapping[Any, Any]], *where: Any
    ) -> None:
        """Give each task's slot its own values, by column."""
        rows = [
            {"of_task": task_id} | {column.name: value for column, value in values.items()}
            for task_id, values in changes.items()
        ]
        if rows:
            db.execute(self._update(SlotRow.task_id == bindparam("of_task"), *where), rows)

    def _where(self, *conditions: Any) -> Query:
        return self._select(*(getattr(SlotRow, name) for name in Slot._fields)).where(*conditions)

    def _slots(self, query: Query) -> list[Slot]:
        return [Slot(*row) for row in self._rows(query)]

    def _task_ids(self, *conditions: Any) -> list[int]:
        return self._values(self._select(SlotRow.task_id).where(*conditions))
