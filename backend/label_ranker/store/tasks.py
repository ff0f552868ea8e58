"""Our copy of a project's tasks and annotations."""

import time
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import (
    Connection,
    Delete,
    Engine,
    String,
    cast,
    delete,
    func,
    insert,
    select,
    update,
)

from label_ranker.base.batches import batches
from label_ranker.base.digests import digest
from label_ranker.labelling.annotations import ReadAnnotation
from label_ranker.labelling.origins import AT_WORK, COPIES, Origin
from label_ranker.labelling.read_task import ReadTask
from label_ranker.store.database import writing
from label_ranker.store.tables import Answer, Attachment, Prelabel, Project, SlotRow, Task, TaskData

_BY_PEOPLE = ~Answer.is_skip & Answer.origin.not_in(COPIES)
_HAS_LABEL = cast(Answer.labels, String) != "{}"


class Openness(NamedTuple):
    overlap: int
    is_open: bool


class Tally(NamedTuple):
    """Counts of tasks, of annotations and of people. Machine labels are in none of them."""

    answered: int
    labelled: int
    skips: int
    blanks: int
    last_hour: int
    last_day: int
    people: int
    active: int


class Provenance(NamedTuple):
    """The annotations of each origin, without skips; and the tasks that no person has answered."""

    annotations: dict[Origin, int]
    labelled_by_machine: int
    closed_by_empty_copies: int


class Tasks:
    """The tasks of one project."""

    def __init__(self, engine: Engine, project_id: int) -> None:
        self._engine = engine
        self._project_id = project_id
        self._ours = Task.project_id == project_id

    def save(self, tasks: Sequence[ReadTask]) -> None:
        """Keep those that differ from our copy; our own writes make Label Studio resend many."""
        for batch in batches(tasks):
            self._save(batch)

    def _save(self, tasks: Sequence[ReadTask]) -> None:
        rows = {task.id: self._row(task) for task in tasks}
        known = select(Task.id, Task.data_digest, Task.work_digest)
        old = {
            task_id: (data, work)
            for task_id, data, work in self._all(known.where(self._ours, Task.id.in_(rows)))
        }
        new = {task_id: (row["data_digest"], row["work_digest"]) for task_id, row in rows.items()}
        changed = [task for task in tasks if old.get(task.id) != new[task.id]]
        if not changed:
            return
        ids = [task.id for task in changed]
        answers = [answer for task in changed for answer in task.annotations]
        of_project = {"project_id": self._project_id}
        with writing(self._engine, self._project_id) as db:
            replaced = self._remove(db, ids)
            db.execute(insert(Task), [rows[task_id] for task_id in ids])
            db.execute(
                insert(TaskData),
                [{"task_id": task.id, "shown": task.shown, **of_project} for task in changed],
            )
            attachments = [
                {"task_id": task.id, "name": name, "content": content, **of_project}
                for task in changed
                for name, content in task.attachments.items()
            ]
            if attachments:
                db.execute(insert(Attachment), attachments)
            if answers:
                db.execute(insert(Answer), [answer._asdict() | of_project for answer in answers])
            self._count_change(
                db,
                of_data=any(i not in old or old[i][0] != new[i][0] for i in ids),
                new_labels=sum(a.is_by_people and a.id not in replaced for a in answers),
            )

    def _row(self, task: ReadTask) -> dict[str, Any]:
        return {
            "project_id": self._project_id,
            "id": task.id,
            "is_open": task.is_open,
            "overlap": task.overlap,
            "is_readable": bool(task.shown),
            "missing_field": task.missing_field,
            "score": task.score,
            "data_digest": digest([task.shown, task.missing_field]),
            "work_digest": digest(
                [task.is_open, task.overlap, task.score, sorted(task.annotations)]
            ),
        }

    def delete(self, task_ids: Sequence[int]) -> None:
        for batch in batches(task_ids):
            with writing(self._engine, self._project_id) as db:
                self._remove(db, batch)
                for table in (SlotRow, Prelabel):
                    db.execute(self._deleting(table, batch))
                self._count_change(db, of_data=True, new_labels=0)

    def _remove(self, db: Connection, task_ids: Sequence[int]) -> set[int]:
        """Delete tasks with their data and answers, and return the ids of those answers."""
        db.execute(delete(Task).where(self._ours, Task.id.in_(task_ids)))
        for table in (TaskData, Attachment):
            db.execute(self._deleting(table, task_ids))
        return set(db.scalars(self._deleting(Answer, task_ids).returning(Answer.id)))

    def _deleting(self, table: Any, task_ids: Sequence[int]) -> Delete:
        return delete(table).where(
            table.project_id == self._project_id, table.task_id.in_(task_ids)
        )

    def _count_change(self, db: Connection, *, of_data: bool, new_labels: int) -> None:
        db.execute(
            update(Project)
            .where(Project.id == self._project_id)
            .values(
                data_version=Project.data_version + int(of_data),
                work_version=Project.work_version + 1,
                labels_seen=Project.labels_seen + new_labels,
                changed_at=time.time(),
            )
        )

    def ids(self, *, above: int = 0, up_to: int | None = None) -> list[int]:
        ids = select(Task.id).where(self._ours, Task.id > above)
        return self._column(ids if up_to is None else ids.where(Task.id <= up_to))

    def count(self, *, only_open: bool = False) -> int:
        count = select(func.count()).where(self._ours)
        return int(self._column(count.where(Task.is_open) if only_open else count)[0])

    def count_rankable(self) -> int:
        """Tasks that are open, readable and without an answer."""
        answered = select(Answer.task_id).where(Answer.project_id == self._project_id)
        count = select(func.count()).where(self._ours, Task.is_open, Task.is_readable)
        return int(self._column(count.where(Task.id.not_in(answered)))[0])

    def closed_ids(self) -> set[int]:
        return set(self._column(select(Task.id).where(self._ours, ~Task.is_open)))

    def openness(self, task_ids: Sequence[int]) -> dict[int, Openness]:
        query = select(Task.id, Task.overlap, Task.is_open).where(self._ours)
        rows = (
            row for some in batches(task_ids) for row in self._all(query.where(Task.id.in_(some)))
        )
        return {task_id: Openness(overlap, is_open) for task_id, overlap, is_open in rows}

    def set_openness(self, task_id: int, openness: Openness) -> None:
        """Note our own write. With no digest, whatever the next sync reads replaces it."""
        one = update(Task).where(self._ours, Task.id == task_id)
        with writing(self._engine, self._project_id) as db:
            db.execute(one.values(**openness._asdict(), work_digest=b""))
            self._count_change(db, of_data=False, new_labels=0)

    def with_missing_field(self) -> list[tuple[int, str]]:
        missing = select(Task.id, Task.missing_field).where(Task.missing_field.is_not(None))
        return [(row[0], row[1]) for row in self._all(missing.where(self._ours).order_by(Task.id))]

    def shown_values(self, task_ids: Sequence[int] | None = None) -> dict[int, dict[str, str]]:
        """What annotators see of each readable task, or of some."""
        data = select(TaskData.task_id, TaskData.shown).order_by(TaskData.task_id)
        data = data.where(TaskData.project_id == self._project_id)
        queries = [data]
        if task_ids is not None:
            queries = [data.where(TaskData.task_id.in_(some)) for some in batches(task_ids)]
        return {task_id: shown for query in queries for task_id, shown in self._all(query) if shown}

    def attachments(self, names: Sequence[str]) -> dict[str, bytes]:
        query = select(Attachment.name, Attachment.content)
        query = query.where(Attachment.project_id == self._project_id)
        return dict(
            row
            for some in batches(names)
            for row in self._all(query.where(Attachment.name.in_(some)))
        )

    def scores(self) -> dict[int, float]:
        """Another model's confidence in each open task that it has scored."""
        scored = select(Task.id, Task.score).where(
            self._ours, Task.is_open, Task.score.is_not(None)
        )
        return dict(self._all(scored))

    def tally(self, active_seconds: float) -> Tally:
        is_answer, has_label, is_work = _BY_PEOPLE, _HAS_LABEL, Answer.origin.in_(AT_WORK)
        tasks, people = (
            func.count(Answer.task_id.distinct()),
            func.count(Answer.annotator.distinct()),
        )
        age = time.time() - Answer.given_at
        counts = select(
            tasks.filter(is_answer),
            tasks.filter(is_answer, has_label),
            func.count().filter(Answer.is_skip),
            func.count().filter(is_answer, ~has_label, Answer.origin != Origin.DECISION),
            func.count().filter(is_answer, is_work, age < 3_600),
            func.count().filter(is_answer, is_work, age < 24 * 3_600),
            people.filter(is_work),
            people.filter(is_work, age < active_seconds),
        )
        return Tally(*self._all(counts.where(Answer.project_id == self._project_id))[0])

    def provenance(self) -> Provenance:
        given = (Answer.project_id == self._project_id) & ~Answer.is_skip
        by_origin = select(Answer.origin, func.count()).where(given).group_by(Answer.origin)
        annotations = dict(self._all(by_origin))
        if COPIES.isdisjoint(annotations):
            return Provenance(annotations, 0, 0)
        unanswered = (
            select(Answer.task_id, func.count().filter(Answer.origin == Origin.MACHINE).label("n"))
            .where(given)
            .group_by(Answer.task_id)
            .having(func.count().filter(_BY_PEOPLE) == 0)
            .subquery()
        )
        counts = select(
            func.count().filter(unanswered.c.n > 0),
            func.count().filter(unanswered.c.n == 0, ~Task.is_open),
        ).join_from(unanswered, Task, self._ours & (Task.id == unanswered.c.task_id))
        return Provenance(annotations, *self._all(counts)[0])

    def has_scores(self) -> bool:
        """Whether another model has scored any open task."""
        scored = select(Task.id).where(self._ours, Task.is_open, Task.score.is_not(None))
        return bool(self._column(scored.limit(1)))

    def answers(self, origins: Collection[Origin] | None = None) -> list[ReadAnnotation]:
        """Every annotation, or those of some origins, oldest first."""
        answers = select(*(getattr(Answer, name) for name in ReadAnnotation._fields))
        answers = answers.where(Answer.project_id == self._project_id)
        if origins is not None:
            answers = answers.where(Answer.origin.in_(origins))
        return [
            ReadAnnotation(*row) for row in self._all(answers.order_by(Answer.given_at, Answer.id))
        ]

    def _all(self, query: Any) -> Sequence[Any]:
        with self._engine.connect() as db:
            return db.execute(query).all()

    def _column(self, query: Any) -> list[Any]:
        return [row[0] for row in self._all(query)]
