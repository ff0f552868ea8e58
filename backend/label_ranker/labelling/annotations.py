"""Reads a task's annotations: their labels, where each came from, and whose vote it is."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from label_ranker.base.storable import storable_number
from label_ranker.label_studio import payloads
from label_ranker.labelling.config import LabellingConfig
from label_ranker.labelling.defaults import is_default
from label_ranker.labelling.origins import (
    COPIES,
    IMPORTS,
    RULINGS,
    VOTES,
    Origin,
    OriginRules,
    decision_mark,
    is_marked,
    last_author,
)
from label_ranker.questions import Label, Question


class ReadAnnotation(NamedTuple):
    """An annotation as we keep it: its label for each question, its origin and its author."""

    task_id: int
    id: int
    annotator: int | None  # The account that it is listed under, which counts towards the overlap.
    author: int | None  # The person whose labels these are, if that is known.
    labels: dict[str, Label]
    is_skip: bool
    given_at: float
    origin: Origin = Origin.PERSON
    seconds: float | None = None
    accepted: Sequence[str] = ()  # The questions on which it kept a pre-label.

    @property
    def is_by_people(self) -> bool:
        """Whether it is people's work on the task: neither a skip nor a machine's label."""
        return not self.is_skip and self.origin not in COPIES


def read_annotations(
    task: payloads.Task, config: LabellingConfig, origins: OriginRules, shown_version: str | None
) -> list[ReadAnnotation]:
    """Read each annotation. `shown_version` is the model version of the project's pre-labels."""
    found = [(annotation, origins.of(annotation, task)) for annotation in task.annotations]
    imports = Counter(a.completed_by for a, origin in found if origin in IMPORTS)
    edits = Counter(last_author(a) for a in task.annotations if last_author(a) != a.completed_by)

    def author(annotation: payloads.Annotation, origin: Origin) -> int | None:
        # Imports that name nobody are all stored under the importer's account.
        if origin in COPIES or (origin in IMPORTS and imports[annotation.completed_by] > 1):
            return None
        # Editing all of a task's annotations, as a script that renames a class does, is no vote.
        is_bulk_edit = origin != Origin.REVIEWER and edits[last_author(annotation)] > 1
        return annotation.completed_by if is_bulk_edit else last_author(annotation)

    def read(annotation: payloads.Annotation, origin: Origin) -> ReadAnnotation:
        labels = _labels(annotation, origin, config)
        prelabel = task.prelabel_of(annotation, shown_version)
        voted_on = [q for q in config.questions if origin in VOTES and q.name in labels]
        return ReadAnnotation(
            task_id=task.id,
            id=annotation.id,
            annotator=annotation.completed_by,
            author=author(annotation, origin),
            labels=labels,
            is_skip=annotation.was_cancelled,
            given_at=annotation.updated_at.timestamp(),
            origin=origin,
            seconds=storable_number(annotation.lead_time),
            accepted=[q.name for q in voted_on if _is_accepted(q, annotation.result, prelabel)],
        )

    return [read(annotation, origin) for annotation, origin in found]


def _labels(
    annotation: payloads.Annotation, origin: Origin, config: LabellingConfig
) -> dict[str, Label]:
    # A person who ticks nothing says "none of these". A copy of an empty prediction says nothing.
    if annotation.was_cancelled or origin == Origin.EMPTY_COPY:
        return {}
    labels = config.labels(annotation.result)
    if not is_marked(annotation):
        return labels
    decided = {q: label for q, label in labels.items() if decision_mark(q) == annotation.import_id}
    if origin == Origin.DECISION:
        # It holds a parent's answer only so as to show its sub-question.
        return decided
    # We left the other questions blank, so only what its editor has filled in is an answer.
    return {q: label for q, label in labels.items() if label} | decided


def unasked_questions(labels: Iterable[Mapping[str, Label]], config: LabellingConfig) -> set[str]:
    """Name the questions that were never put to a file or a model, given all of its labels.

    A blank on a question that takes several classes means "none of these". But a file or a model
    may know only some of a form's questions. That shows when not one of its labels fills it in.
    """
    form = config.whole or config
    if len(form.questions) + len(form.unlearnt) < 2:
        return set()
    filled = {name for own in labels for name, label in own.items() if label}
    return {question.name for question in config.questions if question.is_multiple} - filled


def without_unasked(given: list[ReadAnnotation], config: LabellingConfig) -> list[ReadAnnotation]:
    """Take out of a whole project's imports and machine labels the blanks that they never gave."""
    for origins in (IMPORTS, {Origin.MACHINE}):
        if unasked := unasked_questions((a.labels for a in given if a.origin in origins), config):
            given = [
                a._replace(labels={q: label for q, label in a.labels.items() if q not in unasked})
                if a.origin in origins
                else a
                for a in given
            ]
    return given


def rulings_by_task(annotations: Iterable[ReadAnnotation]) -> dict[int, dict[str, Label]]:
    """Give the labels that reviewers have settled on each task. Annotations come oldest first."""
    rulings: dict[int, dict[str, Label]] = {}
    for each in annotations:
        if each.origin in RULINGS and not each.is_skip:
            rulings.setdefault(each.task_id, {}).update(each.labels)
    return rulings


def _is_accepted(question: Question, result: Any, prelabel: Any) -> bool:
    """Tell whether the annotation only kept its pre-label on this question.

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
