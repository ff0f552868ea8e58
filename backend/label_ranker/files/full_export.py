"""Reads the annotations of a full JSON export as a project's are read, origins included."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from pydantic import TypeAdapter, ValidationError

from label_ranker.errors import Problem
from label_ranker.files.file_table import as_text, listed, name_key
from label_ranker.files.read_options import ReadOptions
from label_ranker.label_studio import payloads
from label_ranker.labelling.annotations import ReadAnnotation, read_annotations
from label_ranker.labelling.config import LabellingConfig
from label_ranker.labelling.origins import OriginRules
from label_ranker.questions import QUESTION_KINDS, Choices, Label, Question

_TIME = TypeAdapter(datetime)
_LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)
Saved = dict[str, Any]


@dataclass(frozen=True)
class _WholeAnswer(Question):
    """A question whose whole answer is one class, as a file's label must be."""

    parts: Question | None = None

    def label(self, result: Any) -> Label | None:
        classes = self.parts.label(result) if self.parts else None
        if not classes:
            return None
        # Several classes are passed on, to be refused if this question is the label.
        return classes[0] if len(classes) == 1 else json.dumps(classes, ensure_ascii=False)


def saved_annotations(task: Saved) -> list[Saved]:
    """Label Studio 0.x called them completions."""
    return _objects(task.get("annotations", task.get("completions")))


def is_skip(annotation: Saved) -> bool:
    return bool(annotation.get("was_cancelled") or annotation.get("skipped"))


def answered_regions(tasks: Sequence[Saved]) -> Iterator[Saved]:
    for annotation in (each for task in tasks for each in saved_annotations(task)):
        if not is_skip(annotation):
            yield from _objects(annotation.get("result"))


def questions_in(tasks: Sequence[Saved], label_column: str | None) -> tuple[Question, ...]:
    """The Choices questions and the one named, or failing those every Taxonomy and Rating."""
    kinds = {
        as_text(region.get("from_name")): kind
        for region in answered_regions(tasks)
        if isinstance(region.get("value"), dict)
        for kind in QUESTION_KINDS
        if kind.has_classes and region["value"].get(kind.kind)
    }
    named = name_key(label_column or "")
    first = {
        name: kind for name, kind in kinds.items() if kind is Choices or name_key(name) == named
    }
    return tuple(
        _WholeAnswer(name, parts=kind(name, is_multiple=True))
        for name, kind in (first or kinds).items()
    )


def answers_in(
    name: str, tasks: Sequence[Saved], questions: tuple[Question, ...], options: ReadOptions
) -> list[ReadAnnotation]:
    """All answers, oldest first. Their `task_id` is the task's place in `tasks`."""
    accounts = _Accounts()
    read = [_task(place, task, accounts) for place, task in enumerate(tasks)]
    origins = OriginRules(options.imports, accounts.named(options.reviewers, name), len(tasks))
    config = LabellingConfig(questions, unlearnt=(), fields=())
    answers = [answer for task in read for answer in read_annotations(task, config, origins, None)]
    return sorted(answers, key=lambda answer: answer.given_at)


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


def _task(place: int, saved: Saved, accounts: _Accounts) -> payloads.Task:
    annotations = enumerate(saved_annotations(saved))
    return payloads.Task(
        id=place,
        data={},
        is_labeled=False,
        overlap=1,
        created_at=_time(saved.get("created_at")),
        updated_at=_LONG_AGO,
        updated_by=saved.get("updated_by"),
        annotations=[_annotation(number, each, accounts) for number, each in annotations],
    )


def _annotation(number: int, saved: Saved, accounts: _Accounts) -> payloads.Annotation:
    """Older exports and files that people write lack most fields, or hold other types in them."""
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
        was_cancelled=is_skip(saved),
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


def _objects(value: Any) -> list[Saved]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
