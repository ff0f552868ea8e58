"""Reads Label Studio's full JSON export, so that its annotations count as a project's would.

The export is only made into Label Studio's payloads here; `labelling` reads and settles those.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count
from typing import Any

from pydantic import TypeAdapter, ValidationError

from label_ranker.errors import Problem
from label_ranker.files.file_table import FileTable, Record, as_text, listed, name_key, of_records
from label_ranker.files.read_options import ReadOptions
from label_ranker.label_studio import payloads
from label_ranker.labelling.annotations import ReadAnnotation
from label_ranker.labelling.config import LabellingConfig
from label_ranker.labelling.consensus import QuestionConsensus
from label_ranker.labelling.origins import COPIES, OriginRules
from label_ranker.labelling.read_task import oldest_first, read_task
from label_ranker.questions import QUESTION_KINDS, Choices, Question

_TIME = TypeAdapter(datetime)
_LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)  # For a time that the file leaves out.


def read_full_export(name: str, records: dict[int, Record], options: ReadOptions) -> FileTable:
    """Make a row of each task, with people's consensus on each question in a column."""
    accounts, ids = _Accounts(), count()
    tasks = [_task(number, record, accounts, ids) for number, record in records.items()]
    config = LabellingConfig(_questions(name, tasks, options), unlearnt=(), fields=())
    rules = OriginRules(options.imports, accounts.named(options.reviewers, name), len(tasks))
    read = oldest_first(read_task(task, config, None, rules) for task in tasks)
    annotations = list(map(_with_one_class, read))
    labels = {
        q.name: QuestionConsensus(annotations, Choices(q.name)).labels for q in config.questions
    }
    id_column = "task_id" if any("id" in task["data"] for task in records.values()) else "id"
    rows = [
        ({id_column: task["id"]} if "id" in task else {})
        # Label Studio's CSV export settles a clash of names in the same way.
        | {f"_data_{key}" if key in labels else key: value for key, value in task["data"].items()}
        | {question: agreed.get(number) for question, agreed in labels.items()}
        for number, task in records.items()
    ]
    copies = sum(each.origin in COPIES for each in annotations)
    return replace(
        of_records(name, records, rows),
        notes=(f"Annotations that a machine made are no labels: {copies:,}.",) if copies else (),
        records_are_tasks=True,
        questions=tuple(labels),
        bookkeeping=(id_column,) if any("id" in task for task in records.values()) else (),
        skipped=tuple(each.task_id for each in annotations if each.is_skip),
    )


def _questions(name: str, tasks: list[payloads.Task], options: ReadOptions) -> tuple[Question, ...]:
    """Find the Choices questions and the one named, or failing those every Taxonomy and Rating."""
    results = (a.result for task in tasks for a in task.annotations if not a.was_cancelled)
    regions = [region for result in results for region in _objects(result)]
    kinds = {
        as_text(region.get("from_name")): kind
        for region in regions
        if isinstance(region.get("value"), dict)
        for kind in QUESTION_KINDS
        if kind.has_classes and region["value"].get(kind.kind)
    }
    if regions and not kinds and not options.no_labels and options.label_column is None:
        raise Problem(
            f"The annotations in {name} answer no Choices question, Taxonomy or Rating, as labels "
            "must. Add --no-labels to rank all of its tasks by coverage."
        )
    named = name_key(options.label_column or "")
    first = {q: kind for q, kind in kinds.items() if kind is Choices or name_key(q) == named}
    # With no config at hand, any question may take several classes.
    return tuple(kind(q, is_multiple=True) for q, kind in (first or kinds).items())


def _with_one_class(annotation: ReadAnnotation) -> ReadAnnotation:
    """Make each label one class. Several become JSON, which is refused in the label column."""
    labels = {
        question: classes[0] if len(classes) == 1 else json.dumps(classes, ensure_ascii=False)
        for question, classes in annotation.labels.items()
        if classes
    }
    return annotation._replace(labels=labels)


class _Accounts:
    """Numbers the accounts, which an export gives as ids, email addresses or objects with both."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def number(self, account: Any) -> int | None:
        names = (
            [account.get("id"), account.get("email")] if isinstance(account, dict) else [account]
        )
        keys = [key for name in names if (key := as_text(name).casefold())]
        if not keys:
            return None
        number = self._numbers.setdefault(keys[0], len(self._numbers) + 1)
        self._numbers.setdefault(keys[-1], number)
        return number

    def named(self, reviewers: Sequence[str], file_name: str) -> set[int]:
        if unknown := [name for name in reviewers if name.casefold() not in self._numbers]:
            raise Problem(
                f"--reviewer {listed(unknown)} is no account in {file_name}. "
                f"It names these: {listed(self._numbers) or 'none'}."
            )
        return {self._numbers[name.casefold()] for name in reviewers}


def _task(number: int, saved: Record, accounts: _Accounts, ids: Iterator[int]) -> payloads.Task:
    # Label Studio 0.x called them completions.
    annotations = _objects(saved.get("annotations", saved.get("completions")))
    return payloads.Task(
        id=number,
        data={},
        is_labeled=False,
        overlap=1,
        created_at=_time(saved.get("created_at")),
        updated_at=_LONG_AGO,
        updated_by=saved.get("updated_by"),
        annotations=[_annotation(next(ids), each, accounts) for each in annotations],
    )


def _annotation(number: int, saved: Record, accounts: _Accounts) -> payloads.Annotation:
    """Make an annotation, though older exports and typed files lack fields or mistype them."""
    owner, created_at = accounts.number(saved.get("completed_by")), _time(saved.get("created_at"))
    links = {
        key: saved[key]
        for key in ("parent_prediction", "parent_annotation", "import_id")
        if type(saved.get(key)) is int
    }
    is_truth, seconds = saved.get("ground_truth") is True, saved.get("lead_time")
    # An empty `updated_by` is the trace of a bulk write, but one that the file leaves out is not.
    is_owners = "updated_by" not in saved and not (is_truth or links)
    return payloads.Annotation(
        id=number,
        completed_by=owner,
        updated_by=owner if is_owners else accounts.number(saved.get("updated_by")),
        result=saved.get("result"),
        was_cancelled=bool(saved.get("was_cancelled") or saved.get("skipped")),
        ground_truth=is_truth,
        # Only whether it was timed matters here.
        lead_time=None if seconds is None else 0,
        created_at=created_at,
        updated_at=_time(saved.get("updated_at")) or created_at or _LONG_AGO,
        **links,
    )


def _time(value: Any) -> datetime | None:
    with suppress(ValidationError):
        time = _TIME.validate_python(value)
        return time if time.tzinfo else time.replace(tzinfo=UTC)
    return None


def _objects(value: Any) -> list[Record]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
