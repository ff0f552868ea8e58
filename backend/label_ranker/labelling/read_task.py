"""Reads from one of Label Studio's tasks what annotators see of it, and what they did."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from label_ranker.base.digests import digest
from label_ranker.base.storable import storable, storable_number
from label_ranker.label_studio import payloads
from label_ranker.labelling.annotations import ReadAnnotation, read_annotations
from label_ranker.labelling.config import LabellingConfig
from label_ranker.labelling.data_kinds import VECTOR
from label_ranker.labelling.fields import MAX_TEXT_LENGTH, Field, vector_bytes
from label_ranker.labelling.origins import OriginRules

# Bulky values are kept apart, and `shown` names them with this and their digest.
ATTACHED = "attached:"
_LONGEST_ADDRESS = 4_000  # A longer one, such as a data URI, is attached. Set by judgement.


@dataclass(frozen=True)
class ReadTask:
    """A task as we keep it. `shown` has each cell's text, or its files' addresses, one a line."""

    id: int
    is_open: bool
    shown: dict[str, str]
    missing_field: str | None
    annotations: list[ReadAnnotation]
    overlap: int = 1
    attachments: dict[str, bytes] = field(default_factory=dict)
    score: float | None = None  # Another model's confidence.


def read_task(
    task: payloads.Task,
    config: LabellingConfig,
    shown_version: str | None = None,
    origins: OriginRules | None = None,
) -> ReadTask:
    """Read a task. `shown_version` is the model whose pre-labels show; its scores go first."""
    attachments: dict[str, bytes] = {}
    read, exact = dict.fromkeys(config.read_fields), config.span_fields
    cells = {
        each: _cells(each, each.look_up(task.data), attachments, is_exact=each.name in exact)
        for each in config.fields
        if each in read or each.name in exact
    }
    scored = [row for row in task.others_predictions if _score(row) is not None]
    best = max(scored, key=lambda row: (row.model_version == shown_version, row.id), default=None)
    return ReadTask(
        id=task.id,
        is_open=not task.is_labeled,
        overlap=task.overlap,
        shown={name: text for some in cells.values() for name, text in some.items()},
        attachments=attachments,
        missing_field=next(
            (storable(f.name) for f in read if not (cells[f] or f.is_optional)), None
        ),
        annotations=read_annotations(task, config, origins or OriginRules(), shown_version),
        score=_score(best) if best else None,
    )


def oldest_first(tasks: Iterable[ReadTask]) -> list[ReadAnnotation]:
    """List these tasks' annotations in the order in which they were given."""
    return sorted((a for task in tasks for a in task.annotations), key=lambda a: (a.given_at, a.id))


def _cells(
    field: Field, value: Any, attachments: dict[str, bytes], *, is_exact: bool
) -> dict[str, str]:
    def attach(content: bytes) -> str:
        name = ATTACHED + digest(content).hex()
        attachments[name] = content
        return name

    if field.kind == VECTOR:
        text = "" if value in (None, "", []) else attach(vector_bytes(value))
    elif field.kind.file_encoder or field.is_url:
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


def _score(prediction: payloads.FullPrediction) -> float | None:
    """Give a prediction's own score, or else the mean of its regions', as detectors have."""
    if prediction.score is not None:
        return storable_number(prediction.score)
    regions = prediction.result if isinstance(prediction.result, list) else []
    given: list[Any] = [region.get("score") for region in regions if isinstance(region, dict)]
    scores = [s for s in given if type(s) in (int, float) and storable_number(s) is not None]
    return fmean(scores) if scores else None
