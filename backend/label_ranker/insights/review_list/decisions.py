"""Settles one question of a task for the admin, as an annotation that is marked as ours."""

from typing import Any

from label_ranker.errors import Problem
from label_ranker.label_studio import payloads
from label_ranker.label_studio.client import NoSuchTask
from label_ranker.labelling.config import LabellingConfig
from label_ranker.labelling.origins import Origin, decision_mark
from label_ranker.labelling.span_words import SpanWords
from label_ranker.projects.fresh_reads import FreshReader
from label_ranker.questions import Label, Question
from label_ranker.questions.base import Region
from label_ranker.runtime.service import Service


class Decisions:
    """The decisions in one connected project. No other annotation is ever changed."""

    def __init__(self, service: Service, project_id: int) -> None:
        service.store.projects.get(project_id)
        self._service, self._project_id = service, project_id
        self._reader = FreshReader(service, project_id)

    def settle(self, task_id: int, question_name: str, exported_label: Any) -> None:
        """Make this the task's label, in place of any earlier decision."""
        task, question = self._task(task_id), self._question(question_name)
        label = question.from_exported(exported_label)
        result = None if label is None else _result(task, self._reader.config, question, label)
        if result is None:
            raise Problem(
                f"{exported_label!r:.200} is no answer that the form allows for the question "
                f"{question.name!r} of task {task_id}."
            )
        # The new one first, so that a failure leaves the task settled.
        self._service.label_studio.create_annotation(task_id, result, decision_mark(question.name))
        self._delete_decisions(task_id, question, but_newest=True)

    def undo(self, task_id: int, question_name: str) -> None:
        """Delete the decision, so that the votes count again."""
        self._delete_decisions(task_id, self._question(question_name), but_newest=False)

    def _delete_decisions(self, task_id: int, question: Question, *, but_newest: bool) -> None:
        # Read now, as a repeated request may have added one while this one waited.
        task, mark = self._task(task_id), decision_mark(question.name)
        marked = {annotation.id for annotation in task.annotations if annotation.import_id == mark}
        annotations = self._reader.read(task).annotations
        ours = sorted(a.id for a in annotations if a.origin == Origin.DECISION and a.id in marked)
        for annotation_id in ours[:-1] if but_newest else ours:
            self._service.label_studio.delete_annotation(annotation_id)
        # The list that the admin sees next must not wait for a round.
        self._service.store.tasks(self._project_id).save([self._reader.read(self._task(task.id))])
        self._service.rounds.mark_due(self._project_id)

    def _task(self, task_id: int) -> payloads.Task:
        for task in self._reader.tasks_with_ids([task_id]):
            return task
        raise NoSuchTask(f"Project {self._project_id} has no task {task_id}.")

    def _question(self, name: str) -> Question:
        for question in self._reader.config.questions:
            if question.name == name:
                return question
        raise Problem(f"Project {self._project_id} has no question {name!r:.200} to settle.")


def _result(
    task: payloads.Task, config: LabellingConfig, question: Question, label: Label
) -> list[Region] | None:
    """Make a result that reads as this label, or None if the form cannot give it.

    A sub-question's answer needs the answers that show it, which are taken from a vote.
    """
    text = SpanWords(task, question, config).text
    if text and any(end > len(text) for _, end, _ in question.marks(label)):
        return None
    own = question.result(label, {question.text_field: text})
    parents = (config.whole or config).parents(question)
    results: list[Any] = [[], *(annotation.result for annotation in reversed(task.annotations))]
    for given in results:
        labels = ((parent, parent.label(given)) for parent in parents)
        leading = [r for parent, each in labels if each for r in parent.result(each, {})]
        if config.labels(leading + own).get(question.name) == label:
            return leading + own
    return None
