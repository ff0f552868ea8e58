"""Reads a task's annotations: what each one answers, where it came from, and whose vote it is."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from label_ranker.base.storable import storable_number
from label_ranker.label_studio import payloads
from label_ranker.labelling.config import LabellingConfig
from label_ranker.labelling.defaults import is_default
from label_ranker.labelling.origins import (
    COPIES,
    RULINGS,
    VOTES,
    Origin,
    OriginRules,
    decision_mark,
    is_marked,
    last_author,
)
from label_ranker.questions import Label, Question

_IMPORTS = (Origin.IMPORT, Origin.EXPERT_IMPORT)


class ReadAnnotation(NamedTuple):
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


def read_annotations(
    task: payloads.Task, config: LabellingConfig, origins: OriginRules, shown_version: str | None
) -> list[ReadAnnotation]:
    """One answer for each annotation. `shown_version` is that of the project's pre-labels."""
    found = [(annotation, origins.of(annotation, task)) for annotation in task.annotations]
    imports = Counter(a.completed_by for a, origin in found if origin in _IMPORTS)
    edits = Counter(last_author(a) for a in task.annotations if last_author(a) != a.completed_by)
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
            ReadAnnotation(
                task_id=task.id,
                id=annotation.id,
                annotator=annotation.completed_by,
                author=_author(annotation, origin, imports, edits),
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
    if not is_marked(annotation):
        return labels
    decided = {q: label for q, label in labels.items() if decision_mark(q) == annotation.import_id}
    if origin == Origin.DECISION:
        # It holds a parent's answer only so as to show its sub-question.
        return decided
    # We left the other questions blank, so only what its editor has filled in is an answer.
    return {q: label for q, label in labels.items() if label} | decided


def _author(
    annotation: payloads.Annotation,
    origin: Origin,
    imports: Counter[int | None],
    edits: Counter[int | None],
) -> int | None:
    """The counters have each account's imports on the task, and its edits of others' there."""
    # Imports that name nobody are all stored under the importer's account.
    if origin in COPIES or (origin in _IMPORTS and imports[annotation.completed_by] > 1):
        return None
    # Going through all of a task's annotations, as a script that renames a class does, is no vote.
    is_bulk_edit = origin != Origin.REVIEWER and edits[last_author(annotation)] > 1
    return annotation.completed_by if is_bulk_edit else last_author(annotation)


def without_unasked(
    answers: Iterable[ReadAnnotation], config: LabellingConfig
) -> list[ReadAnnotation]:
    """Take out the blanks of imports and machine labels that never had a question put to them.

    A blank on a question that takes several answers means "none of these". But a file or a model
    may know only some of a form's questions. That shows when not one of them fills it in.
    """
    kept, form = list(answers), config.whole or config
    if len(form.questions) + len(form.unlearnt) < 2:
        return kept
    for origins in (_IMPORTS, (Origin.MACHINE,)):
        filled = {q for a in kept if a.origin in origins for q, label in a.labels.items() if label}
        if unasked := {q.name for q in config.questions if q.is_multiple} - filled:
            kept = [
                a._replace(labels={q: label for q, label in a.labels.items() if q not in unasked})
                if a.origin in origins
                else a
                for a in kept
            ]
    return kept


def rulings_by_task(answers: Iterable[ReadAnnotation]) -> dict[int, dict[str, Label]]:
    """What reviewers have settled on each task, given answers oldest first."""
    rulings: dict[int, dict[str, Label]] = {}
    for answer in answers:
        if answer.origin in RULINGS and not answer.is_skip:
            rulings.setdefault(answer.task_id, {}).update(answer.labels)
    return rulings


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
