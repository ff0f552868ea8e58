"""A task as its labelling config presents it."""

from dataclasses import dataclass, field
from typing import Any

from label_ranker.digests import digest
from label_ranker.label_studio import payloads
from label_ranker.labelling.config import LabellingConfig
from label_ranker.labelling.fields import MAX_TEXT_LENGTH, Field, Kind
from label_ranker.labelling.questions import Question, Spans
from label_ranker.labelling.vectors import vector_bytes
from label_ranker.storable import storable, storable_number
from label_ranker.votes import GivenAnswer

# Bulky values are kept apart, and `shown` names them with this and their digest.
ATTACHED = "attached:"
_LONGEST_ADDRESS = 4_000


@dataclass(frozen=True)
class ReadTask:
    """`shown` has a text for each field or table cell, or its files' addresses, one a line."""

    id: int
    is_open: bool
    shown: dict[str, str]
    missing_field: str | None
    answers: list[GivenAnswer]
    overlap: int = 1
    attachments: dict[str, bytes] = field(default_factory=dict)
    score: float | None = None  # Another model's confidence.


def read_task(task: payloads.Task, config: LabellingConfig, source: str | None = None) -> ReadTask:
    """`source` is the model version whose pre-labels are shown, and whose scores count first."""
    attachments: dict[str, bytes] = {}
    exact = {question.text_field for question in config.questions if isinstance(question, Spans)}
    read = dict.fromkeys(config.read_fields)
    cells = {
        each: _cells(each, each.look_up(task.data), attachments, is_exact=each.name in exact)
        for each in config.fields
        if each in read or each.name in exact
    }
    scored = [row for row in task.others_predictions if storable_number(row.score) is not None]
    best = max(scored, key=lambda row: (row.model_version == source, row.id), default=None)
    return ReadTask(
        id=task.id,
        is_open=not task.is_labeled,
        overlap=task.overlap,
        shown={name: text for some in cells.values() for name, text in some.items()},
        attachments=attachments,
        missing_field=next(
            (storable(f.name) for f in read if not (cells[f] or f.is_optional)), None
        ),
        answers=[_answer(task, annotation, config, source) for annotation in task.annotations],
        score=best.score if best else None,
    )


def _cells(
    field: Field, value: Any, attachments: dict[str, bytes], *, is_exact: bool
) -> dict[str, str]:
    def attach(content: bytes) -> str:
        name = ATTACHED + digest(content).hex()
        attachments[name] = content
        return name

    if field.kind == Kind.VECTOR:
        text = "" if value in (None, "", []) else attach(vector_bytes(value))
    elif field.kind == Kind.IMAGE or field.is_url:
        addresses = field.addresses(value)
        text = "\n".join(
            attach(a.encode()) if len(a) > _LONGEST_ADDRESS or "\n" in a else a for a in addresses
        )
    elif is_exact and isinstance(value, str):
        # Spans count characters, so none may be trimmed or merged.
        text = storable(value[:MAX_TEXT_LENGTH])
        text = text if text.strip() else ""
    else:
        return field.cells(value)
    return {storable(field.name): text} if text else {}


def _answer(
    task: payloads.Task,
    annotation: payloads.Annotation,
    config: LabellingConfig,
    source: str | None,
) -> GivenAnswer:
    labels = {} if annotation.was_cancelled else config.labels(annotation.result)
    prelabel = task.prelabel_of(annotation, source)
    return GivenAnswer(
        task_id=task.id,
        id=annotation.id,
        annotator=annotation.completed_by,
        labels=labels,
        is_skip=annotation.was_cancelled,
        given_at=annotation.updated_at.timestamp(),
        is_truth=annotation.ground_truth,
        seconds=storable_number(annotation.lead_time),
        accepted=[
            question.name
            for question in config.questions
            if question.name in labels and _is_accepted(question, annotation.result, prelabel)
        ],
    )


def _is_accepted(question: Question, result: Any, prelabel: Any) -> bool:
    """The editor marks where each region came from. For other clients, we can only compare."""
    origins = [r["origin"] for r in question.regions(result) if r.get("origin") is not None]
    given, shown = question.label(result), question.label(prelabel)
    if not origins:
        return bool(question.regions(prelabel)) and given == shown
    # Taking a span away leaves no mark.
    was_trimmed = question.is_multiple and set(map(repr, given or [])) < set(map(repr, shown or []))
    return all(origin == "prediction" for origin in origins) and not was_trimmed
