"""The order that we want Label Studio to have, beside the one that it has."""

import time
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    Engine,
    Select,
    and_,
    bindparam,
    case,
    exists,
    func,
    insert,
    or_,
    select,
    update,
)

from label_ranker.base.batches import batches
from label_ranker.label_studio.priorities import HEAD, UNRANKED_START, reserve_score
from label_ranker.store.database import writing
from label_ranker.store.tables import Answer, Project, Slot, Task

_WANTED = func.coalesce(Slot.head, Slot.home)
# A row was sent and may exist. Sending it again could make a second one.
_IS_CLAIMED = and_(Slot.prediction_id.is_(None), Slot.sent_at.is_not(None))
_IS_UNSENT = and_(Slot.prediction_id.is_(None), Slot.sent_at.is_(None))
_DIFFERS = or_(
    Slot.published.is_distinct_from(_WANTED), Slot.sent_at.is_not(None), Slot.has_new_result
)


class Place(NamedTuple):
    task_id: int
    home: float
    head: float | None
    prediction_id: int | None
    published: float | None
    sent_at: float | None
    has_new_result: bool
    is_random: bool

    @property
    def wanted(self) -> float:
        return self.home if self.head is None else self.head

    @property
    def is_in_head(self) -> bool:
        return self.head is not None or (self.published is not None and self.published in HEAD)


_PLACES = select(*(getattr(Slot, name) for name in Place._fields))


class Slots:
    """The slots of one project. Each method is one transaction, safe beside the other job's."""

    def __init__(self, engine: Engine, project_id: int) -> None:
        self._engine = engine
        self._project_id = project_id
        self._ours = Slot.project_id == project_id
        self._its_task = and_(Task.project_id == Slot.project_id, Task.id == Slot.task_id)
        # As a join, SQLite would start from the tasks, which can be many times the slots.
        self._open = _PLACES.where(self._ours, exists().where(self._its_task, Task.is_open))
        its_answers = and_(Answer.project_id == Slot.project_id, Answer.task_id == Slot.task_id)
        self._new = self._open.where(~exists().where(its_answers, ~Answer.is_skip))

    def all(self) -> list[Place]:
        """Every slot, those of finished tasks included."""
        return self._places(_PLACES.where(self._ours))

    def of_open_tasks(self) -> list[Place]:
        return self._places(self._open)

    def of_tasks(self, task_ids: Sequence[int]) -> list[Place]:
        ours = _PLACES.where(self._ours)
        return [
            p
            for some in batches(task_ids)
            for p in self._places(ours.where(Slot.task_id.in_(some)))
        ]

    def served(self, limit: int | None = None, *, only_new: bool = False) -> list[Place]:
        """Open tasks in the order that Label Studio has."""
        published = (self._new if only_new else self._open).where(Slot.published.is_not(None))
        return self._places(published.order_by(Slot.published).limit(limit))

    def leading(self, limit: int) -> list[Place]:
        """The first open tasks that nobody has answered, in the order that we want."""
        return self._places(self._new.order_by(_WANTED).limit(limit))

    def claimed(self) -> list[Place]:
        return self._places(_PLACES.where(self._ours, _IS_CLAIMED))

    def unsent(self) -> list[Place]:
        return self._places(self._open.where(_IS_UNSENT))

    def to_write(self, limit: int, *, with_new_reserve: bool) -> list[Place]:
        """The writes that are due: the head best first, reopened tasks, demotions, the reserve."""
        is_early = or_(Slot.published < HEAD.high, Slot.home < HEAD.high)
        urgency = case((Slot.head.is_not(None), 0), (is_early, 1), else_=2)
        due = self._open.where(_DIFFERS, ~_IS_CLAIMED)
        if not with_new_reserve:
            due = due.where(or_(Slot.prediction_id.is_not(None), Slot.head.is_not(None)))
        return self._places(due.order_by(urgency, _WANTED).limit(limit))

    def count_unpublished(self) -> int:
        return self._count(self._open.where(_DIFFERS))

    def count_claimed(self) -> int:
        return self._count(_PLACES.where(self._ours, _IS_CLAIMED))

    def count_unsent(self) -> int:
        return self._count(self._open.where(_IS_UNSENT))

    def count_open(self) -> int:
        return self._count(self._open)

    def count_new(self, up_to: int) -> int:
        """Of open tasks that nobody has answered."""
        return self._count(self._new.limit(up_to))

    def count_served(self) -> int:
        return self._count(self._open.where(Slot.published.is_not(None)))

    def count_predictions(self) -> int:
        return self._count(_PLACES.where(self._ours, Slot.prediction_id.is_not(None)))

    def head_scores_in_use(self) -> set[float]:
        scores = select(Slot.published).where(self._ours, Slot.published < HEAD.high)
        with self._engine.connect() as db:
            return {score for score in db.scalars(scores) if score is not None}

    def open_tasks_without_slot(self) -> list[tuple[int, bool]]:
        """Each one's id, and whether its data can be read."""
        tasks = select(Task.id, Task.is_readable).outerjoin(Slot, self._its_task)
        tasks = tasks.where(Task.project_id == self._project_id, Task.is_open)
        with self._engine.connect() as db:
            return [(row[0], row[1]) for row in db.execute(tasks.where(Slot.task_id.is_(None)))]

    def append(self, task_ids: Sequence[int]) -> None:
        """Give those that have no slot one at the end of the reserve, in this order."""
        with writing(self._engine, self._project_id) as db:
            self._append(db, task_ids)

    def requeue(self, task_ids: Sequence[int]) -> None:
        """Move slots to the end of the reserve, in this order."""
        used = Project.reserve_places_used
        project = update(Project).where(Project.id == self._project_id)
        with writing(self._engine, self._project_id) as db:
            end = db.execute(
                project.values({used: used + len(task_ids)}).returning(used)
            ).scalar_one()
            places = enumerate(task_ids, start=end - len(task_ids))
            self._update_each(db, {task_id: {"home": reserve_score(n)} for n, task_id in places})

    def skip_places(self, used: int) -> None:
        """Have later appends come after the first `used` places."""
        behind = and_(Project.id == self._project_id, Project.reserve_places_used < used)
        with writing(self._engine, self._project_id) as db:
            db.execute(update(Project).where(behind).values(reserve_places_used=used))

    def set_head(self, scores: Mapping[int, float]) -> None:
        """Make these the whole head; every other task goes back to its home."""
        with writing(self._engine, self._project_id) as db:
            self._append(db, list(scores))
            self._update(db, Slot.head.is_not(None), head=None)
            self._update_each(db, {task_id: {"head": score} for task_id, score in scores.items()})

    def set_homes(
        self, homes: Mapping[int, float], *, leave_head: bool = False, clear_head: bool = False
    ) -> None:
        """With `leave_head` these tasks leave the head, and with `clear_head` all do."""
        head = {"head": None} if leave_head else {}
        with writing(self._engine, self._project_id) as db:
            self._append(db, list(homes))
            self._update_each(db, {i: {"home": score, **head} for i, score in homes.items()})
            if clear_head:
                self._update(db, Slot.head.is_not(None), head=None)

    def abandon_reserve_writes(self) -> None:
        """Let rows stay where they are, as a newer ranking makes their move pointless."""
        with writing(self._engine, self._project_id) as db:
            moving = and_(Slot.published > HEAD.high, Slot.published != Slot.home)
            is_ranked = Slot.home.between(HEAD.high, UNRANKED_START)
            self._update(db, and_(moving, is_ranked), home=Slot.published)

    def mark_random(self, is_random: Mapping[int, bool]) -> None:
        with writing(self._engine, self._project_id) as db:
            self._update_each(
                db, {task_id: {"is_random": flag} for task_id, flag in is_random.items()}
            )

    def random_ids(self) -> set[int]:
        with self._engine.connect() as db:
            return set(db.scalars(select(Slot.task_id).where(self._ours, Slot.is_random)))

    def answered_behind(self, count: int) -> set[int]:
        """The answered tasks with at least `count` unanswered ones before them in the order."""
        leading = self.served(count, only_new=True)
        if len(leading) < count:
            return set()
        its_answers = and_(Answer.project_id == Slot.project_id, Answer.task_id == Slot.task_id)
        behind = select(Slot.task_id).where(self._ours, Slot.published > leading[-1].published)
        with self._engine.connect() as db:
            return set(db.scalars(behind.where(exists().where(its_answers))))

    def mark_held(self, task_ids: Sequence[int]) -> None:
        with writing(self._engine, self._project_id) as db:
            new = and_(Slot.task_id.in_(task_ids), Slot.held_since.is_(None))
            self._update(db, new, held_since=time.time())

    def held_since_before(self, when: float) -> set[int]:
        return {place.task_id for place in self._places(self._open.where(Slot.held_since < when))}

    def forget_holds(self, *, before: float) -> None:
        with writing(self._engine, self._project_id) as db:
            self._update(db, Slot.held_since < before, held_since=None)

    def schedule_removals(self, due_at: float) -> None:
        """Give the rows of newly finished tasks this time, and take it from reopened tasks."""
        is_open = exists().where(self._its_task, Task.is_open)
        is_new = and_(Slot.removal_due_at.is_(None), Slot.prediction_id.is_not(None), ~is_open)
        with writing(self._engine, self._project_id) as db:
            self._update(db, and_(Slot.removal_due_at.is_not(None), is_open), removal_due_at=None)
            self._update(db, is_new, removal_due_at=due_at)

    def removals_due(self, limit: int) -> list[int]:
        """The finished tasks whose rows have waited their time, longest first."""
        due = _PLACES.where(
            self._ours, Slot.prediction_id.is_not(None), Slot.removal_due_at < time.time()
        )
        return [p.task_id for p in self._places(due.order_by(Slot.removal_due_at).limit(limit))]

    def postpone_removals(self, task_ids: Sequence[int], due_at: float) -> None:
        with writing(self._engine, self._project_id) as db:
            self._update_each(db, {task_id: {"removal_due_at": due_at} for task_id in task_ids})

    def claim(self, task_ids: Sequence[int]) -> dict[int, float]:
        """Take the sole right to create these tasks' rows; return the scores of those we got."""
        scores: dict[int, float] = {}
        with writing(self._engine, self._project_id) as db:
            for batch in batches(task_ids):
                free = update(Slot).where(self._ours, Slot.task_id.in_(batch), _IS_UNSENT)
                taken = free.values(sent_at=time.time(), has_new_result=False).returning(
                    Slot.task_id, _WANTED
                )
                scores |= dict(db.execute(taken).all())
        return scores

    def renew_claims(self, task_ids: Sequence[int]) -> None:
        """A write may land late, counted from when we stopped waiting for it."""
        with writing(self._engine, self._project_id) as db:
            self._update_each(db, {i: {"sent_at": time.time()} for i in task_ids}, _IS_CLAIMED)

    def mark_sent(self, task_id: int, *, with_result: bool) -> None:
        """Call it before reading the result, so that a later change to that is not lost."""
        result = {"has_new_result": False} if with_result else {}
        with writing(self._engine, self._project_id) as db:
            self._update(db, Slot.task_id == task_id, sent_at=time.time(), **result)

    def mark_new_results(self, task_ids: Sequence[int]) -> None:
        with writing(self._engine, self._project_id) as db:
            self._update_each(db, {task_id: {"has_new_result": True} for task_id in task_ids})

    def record(
        self, rows: Mapping[int, tuple[int | None, float | None]], *, only_claimed: bool = False
    ) -> None:
        """Note each task's prediction id and score in Label Studio, or (None, None) for no row."""
        with writing(self._engine, self._project_id) as db:
            self._update_each(
                db,
                {
                    task_id: {"prediction_id": prediction_id, "published": score, "sent_at": None}
                    for task_id, (prediction_id, score) in rows.items()
                },
                *([_IS_CLAIMED] if only_claimed else []),
            )

    def _append(self, db: Connection, task_ids: Sequence[int]) -> None:
        project = update(Project).where(Project.id == self._project_id)
        used = Project.reserve_places_used
        # Writing first takes the lock, so the other job cannot add the same slots meanwhile.
        first = db.execute(project.values({used: used}).returning(used)).scalar_one()
        have = {
            task_id
            for batch in batches(task_ids)
            for task_id in db.scalars(
                select(Slot.task_id).where(self._ours, Slot.task_id.in_(batch))
            )
        }
        rows = [
            {"project_id": self._project_id, "task_id": task_id, "home": reserve_score(place)}
            for place, task_id in enumerate((i for i in task_ids if i not in have), start=first)
        ]
        if rows:
            db.execute(insert(Slot), rows)
            db.execute(project.values({used: first + len(rows)}))

    def _update(self, db: Connection, where: ColumnElement[bool], **columns: Any) -> None:
        db.execute(update(Slot).where(self._ours, where).values(**columns))

    def _update_each(
        self, db: Connection, changes: Mapping[int, dict[str, Any]], *where: ColumnElement[bool]
    ) -> None:
        if changes:
            one = update(Slot).where(self._ours, Slot.task_id == bindparam("of_task"), *where)
            db.execute(one, [{"of_task": i, **columns} for i, columns in changes.items()])

    def _places(self, query: Select[*tuple[Any, ...]]) -> list[Place]:
        with self._engine.connect() as db:
            return [Place(*row) for row in db.execute(query)]

    def _count(self, query: Select[*tuple[Any, ...]]) -> int:
        with self._engine.connect() as db:
            return db.execute(select(func.count()).select_from(query.subquery())).scalar_one()
