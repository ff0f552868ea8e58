"""Reads a task's annotations: what each one answers, where it came from, and whose vote it is."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from label_ranker.label_studio import payloads
from label_ranker.labelling.config import LabellingConfig
from label_ranker.labelling.defaults import is_default
from label_ranker.labelling.origins import (
    COPIES,
    VOTES,
    Origin,
    Origins,
    decision_mark,
    last_author,
)
from label_ranker.labelling.questions import Label, Question
from label_ranker.storable import storable_number

_IMPORTS = (Origin.IMPORT, Origin.EXPERT_IMPORT)


class GivenAnswer(NamedTuple):
    """An annotation. `accepted` names the questions on which it kept a pre-label.

    `annotator` is the account that Label Studio lists it under, and counts towards the task's
    overlap. `author` is the person whose answer it is, if that is known.
    """

    task_id: int
    id: int
    annotator: int | None
    author: int | None
    labels: dict[str, Label]
    is_skip: bool
    given_at: float
    origin: Origin = Origin.PERSON
    seconds: float | None = None
    accepted: Sequence[str] = ()

    @property
    def is_by_people(self) -> bool:
        """Whether it is people's work on the task: neither a skip nor a machine's label."""
        return not self.is_skip and self.origin not in COPIES


def read_answers(
    task: payloads.Task, config: LabellingConfig, origins: Origins, shown_version: str | None
) -> list[GivenAnswer]:
    """One answer for each annotation. `shown_version` is that of the project's pre-labels."""
    found = [(annotation, origins.of(annotation, task)) for annotation in task.annotations]
    imports = Counter(a.completed_by for a, origin in found if origin in _IMPORTS)
    answers = []
    for annotation, origin in found:
        labels = _labels(annotation, origin, config)
        prelabel = task.prelabel_of(annotation, shown_version)
        accepted = [
            question.name
            for question in config.questions
            if origin in VOTES
            and question.name in labels
            and _is_accepted(question, annotation.result, prelabel)
        ]
        answers.append(
            GivenAnswer(
                task_id=task.id,
                id=annotation.id,
                annotator=annotation.completed_by,
                author=_author(annotation, origin, imports),
                labels=labels,
                is_skip=annotation.was_cancelled,
                given_at=annotation.updated_at.timestamp(),
                origin=origin,
                seconds=storable_number(annotation.lead_time),
                accepted=accepted,
            )
        )
    return answers


def _labels(
    annotation: payloads.Annotation, origin: Origin, config: LabellingConfig
) -> dict[str, Label]:
    # A person who ticks nothing says "none of these". A copy of an empty prediction says nothing.
    if annotation.was_cancelled or origin == Origin.EMPTY_COPY:
        return {}
    labels = config.labels(annotation.result)
    if origin == Origin.DECISION:
        # It holds the other questions' labels only so as to be a whole answer in Label Studio.
        return {q: label for q, label in labels.items() if decision_mark(q) == annotation.import_id}
    return labels


def _author(
    annotation: payloads.Annotation, origin: Origin, imports: Counter[int | None]
) -> int | None:
    # Imports that name nobody are all stored under the importer's account.
    if origin in COPIES or (origin in _IMPORTS and imports[annotation.completed_by] > 1):
        return None
    return last_author(annotation) if origin == Origin.REVIEWER else annotation.completed_by


def _is_accepted(question: Question, result: Any, prelabel: Any) -> bool:
    """Whether the answer only kept its pre-label.

    The editor marks the regions that came from one, but other clients leave stale marks or none.
    So the marks decide alone only where the pre-label is no longer known. The form's default is
    no pre-label, though the editor marks it as one if it came in our prediction.
    """
    if any(map(is_default, question.regions(result) + question.regions(prelabel))):
        return False
    marks = [r["origin"] for r in question.regions(result) if r.get("origin") is not None]
    if any(mark != "prediction" for mark in marks):
        return False
    if not question.regions(prelabel):
        return bool(marks)
    return bool(question.label(result) == question.label(prelabel))
