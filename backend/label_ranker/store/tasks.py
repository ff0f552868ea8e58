"""Our copy of a project's tasks and annotations."""

import json
import time
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, String, cast, delete, func, select, update

from label_ranker.base.batches import batches
from label_ranker.base.digests import digest
from label_ranker.labelling.annotations import ReadAnnotation, unasked_questions
from label_ranker.labelling.config import LabellingConfig
from label_ranker.labelling.origins import AT_WORK, COPIES, IMPORTS, Origin
from label_ranker.labelling.read_task import ReadTask
from label_ranker.store import tables
from label_ranker.store.repository import ProjectRepository, Query
from label_ranker.store.tables import Annotation, Attachment, Project, Task, TaskData

_BY_PEOPLE = ~Annotation.is_skip & Annotation.origin.not_in(COPIES)
_IS_SCORED = Task.is_open & Task.score.is_not(None)


class Openness(NamedTuple):
    """How many people a task is for, and whether it still waits for any."""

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


class Tasks(ProjectRepository):
    """The tasks of one project, with their data and annotations."""

    table = Task

    def save(self, tasks: Sequence[ReadTask]) -> None:
        """Keep those that differ from our copy; our own writes make Label Studio resend many."""
        known = self._select(Task.id, Task.data_digest, Task.work_digest)
        for batch in batches(tasks):
            rows = {task.id: _row(task) for task in batch}
            old = {i: (data, work) for i, data, work in self._rows(known.where(Task.id.in_(rows)))}
            new = {i: (row["data_digest"], row["work_digest"]) for i, row in rows.items()}
            if changed := [task for task in batch if old.get(task.id) != new[task.id]]:
                of_data = any(i not in old or old[i][0] != new[i][0] for i in new)
                self._replace(changed, [rows[task.id] for task in changed], of_data=of_data)

    def _replace(self, tasks: list[ReadTask], rows: list[dict[str, Any]], of_data: bool) -> None:
        annotations = [each for task in tasks for each in task.annotations]
        attachments = (
            {"task_id": task.id, "name": name, "content": content}
            for task in tasks
            for name, content in task.attachments.items()
        )
        with self._writing() as db:
            replaced = self._remove(db, [task.id for task in tasks])
            self._insert(db, Task, rows)
            self._insert(db, TaskData, ({"task_id": t.id, "shown": t.shown} for t in tasks))
            self._insert(db, Attachment, attachments)
            self._insert(db, Annotation, (each._asdict() for each in annotations))
            new_labels = sum(each.is_by_people and each.id not in replaced for each in annotations)
            self._count_change(db, of_data=of_data, new_labels=new_labels)

    def delete(self, task_ids: Sequence[int]) -> None:
        """Delete these tasks, with all that we keep about them."""
        for batch in batches(task_ids):
            with self._writing() as db:
                self._remove(db, batch, tables.SlotRow, tables.Prelabel)
                self._count_change(db, of_data=True)

    def _remove(self, db: Connection, task_ids: Sequence[int], *more_tables: Any) -> set[int]:
        """Delete tasks with their data and annotations, and return the ids of those annotations."""
        db.execute(self._delete(Task.id.in_(task_ids)))
        of_tasks: list[Any] = [Annotation, TaskData, Attachment, *more_tables]
        annotations, *others = (
            delete(table).filter_by(project_id=self._project_id).where(table.task_id.in_(task_ids))
            for table in of_tasks
        )
        for statement in others:
            db.execute(statement)
        return set(db.scalars(annotations.returning(Annotation.id)))

    def _count_change(self, db: Connection, *, of_data: bool, new_labels: int = 0) -> None:
        counted = update(Project).values(
            data_version=Project.data_version + int(of_data),
            work_version=Project.work_version + 1,
            labels_seen=Project.labels_seen + new_labels,
            changed_at=time.time(),
        )
        db.execute(counted.filter_by(id=self._project_id))

    def ids(self, *, above: int = 0, up_to: int | None = None) -> list[int]:
        """List the ids of the tasks, or of those in a range."""
        ids = self._select(Task.id).where(Task.id > above)
        return self._values(ids if up_to is None else ids.where(Task.id <= up_to))

    def count(self, *, only_open: bool = False) -> int:
        """Count the tasks, or those that are not finished."""
        count = self._select(func.count())
        return self._find(count.where(Task.is_open) if only_open else count) or 0

    def count_rankable(self) -> int:
        """Count the tasks that are open, readable and without an annotation."""
        is_new = Task.id.not_in(self._select_from(Annotation, Annotation.task_id))
        count = self._select(func.count()).where(Task.is_open, Task.is_readable, is_new)
        return self._find(count) or 0

    def closed_ids(self) -> set[int]:
        """Give the ids of the finished tasks."""
        return set(self._values(self._select(Task.id).where(~Task.is_open)))

    def openness(self, task_ids: Sequence[int]) -> dict[int, Openness]:
        """Tell of each of these tasks for how many people it is open."""
        query = self._select(Task.id, Task.overlap, Task.is_open)
        return {i: Openness(*rest) for i, *rest in self._rows_among(query, Task.id, task_ids)}

    def set_openness(self, task_id: int, openness: Openness) -> None:
        """Note our own write. With no digest, whatever the next sync reads replaces it."""
        with self._writing() as db:
            db.execute(self._update(Task.id == task_id, **openness._asdict(), work_digest=b""))
            self._count_change(db, of_data=False)

    def with_missing_field(self) -> list[tuple[int, str]]:
        """List each task that lacks a shown field, with the name of that field."""
        missing = self._select(Task.id, Task.missing_field).where(Task.missing_field.is_not(None))
        return list(map(tuple, self._rows(missing.order_by(Task.id))))

    def shown_values(self, task_ids: Sequence[int] | None = None) -> dict[int, dict[str, str]]:
        """Give what annotators see of each readable task, or of some."""
        key = TaskData.task_id
        data = self._select_from(TaskData, key, TaskData.shown).order_by(key)
        rows = self._rows(data) if task_ids is None else self._rows_among(data, key, task_ids)
        return {task_id: shown for task_id, shown in rows if shown}

    def attachments(self, names: Sequence[str]) -> dict[str, bytes]:
        """Give the content of the attachments with these names."""
        query = self._select_from(Attachment, Attachment.name, Attachment.content)
        return dict(self._rows_among(query, Attachment.name, names))

    def scores(self) -> dict[int, float]:
        """Give another model's confidence in each open task that it has scored."""
        return dict(self._rows(self._select(Task.id, Task.score).where(_IS_SCORED)))

    def has_scores(self) -> bool:
        """Tell whether another model has scored any open task."""
        return bool(self._values(self._select(Task.id).where(_IS_SCORED).limit(1)))

    def tally(self, config: LabellingConfig, active_seconds: float) -> Tally:
        """Count the work so far. People are active for so many seconds after a submit."""
        is_given, is_work = _BY_PEOPLE, Annotation.origin.in_(AT_WORK)
        has_label = self._has_label(config)
        tasks = func.count(Annotation.task_id.distinct())
        people = func.count(Annotation.annotator.distinct())
        age = time.time() - Annotation.given_at
        counts = select(
            tasks.filter(is_given),
            tasks.filter(is_given, has_label),
            func.count().filter(Annotation.is_skip),
            func.count().filter(is_given, ~has_label, Annotation.origin != Origin.DECISION),
            func.count().filter(is_given, is_work, age < 3_600),
            func.count().filter(is_given, is_work, age < 24 * 3_600),
            people.filter(is_work),
            people.filter(is_work, age < active_seconds),
        )
        return Tally(*self._rows(counts.where(Annotation.project_id == self._project_id))[0])

    def _has_label(self, config: LabellingConfig) -> ColumnElement[bool]:
        """Give the condition that an annotation keeps a label in a `LabelSnapshot`."""
        text, is_import = cast(Annotation.labels, String), Annotation.origin.in_(IMPORTS)
        distinct = self._select_from(Annotation, text).where(is_import).distinct()
        imported = {each: json.loads(each) for each in self._values(distinct)}
        unasked = unasked_questions(imported.values(), config)
        emptied = [each for each, labels in imported.items() if labels.keys() <= unasked]
        return (text != "{}") & ~(is_import & text.in_(emptied))

    def provenance(self) -> Provenance:
        """Count the annotations by where they came from."""
        given = (Annotation.project_id == self._project_id) & ~Annotation.is_skip
        by_origin = select(Annotation.origin, func.count()).where(given).group_by(Annotation.origin)
        annotations = dict(self._rows(by_origin))
        if COPIES.isdisjoint(annotations):
            return Provenance(annotations, 0, 0)
        by_machine = func.count().filter(Annotation.origin == Origin.MACHINE).label("n")
        by_task = select(Annotation.task_id, by_machine).where(given).group_by(Annotation.task_id)
        unanswered = by_task.having(func.count().filter(_BY_PEOPLE) == 0).subquery()
        counts = select(
            func.count().filter(unanswered.c.n > 0),
            func.count().filter(unanswered.c.n == 0, ~Task.is_open),
        ).join_from(unanswered, Task, self._in_scope & (Task.id == unanswered.c.task_id))
        return Provenance(annotations, *self._rows(counts)[0])

    def annotations(self, origins: Collection[Origin] | None = None) -> list[ReadAnnotation]:
        """List every annotation, or those of some origins, oldest first."""
        columns = (getattr(Annotation, name) for name in ReadAnnotation._fields)
        query = self._select_from(Annotation, *columns).order_by(Annotation.given_at, Annotation.id)
        query = query if origins is None else query.where(Annotation.origin.in_(origins))
        return [ReadAnnotation(*row) for row in self._rows(query)]

    def _select_from(self, table: type[tables.OfProject], *columns: Any) -> Query:
        return select(*columns).where(table.project_id == self._project_id)


def _row(task: ReadTask) -> dict[str, Any]:
    work = [task.is_open, task.overlap, task.score, sorted(task.annotations)]
    return {
        "id": task.id,
        "is_open": task.is_open,
        "overlap": task.overlap,
        "is_readable": bool(task.shown),
        "missing_field": task.missing_field,
        "score": task.score,
        "data_digest": digest([task.shown, task.missing_field]),
        "work_digest": digest(work),
    }
