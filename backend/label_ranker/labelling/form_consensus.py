"""Settles all of a form's questions, so that a task's labels are an answer that the form allows.

A sub-question is settled after its parent. Where the parent's label hides it, it has no answer.
Where that shows it, only those who were shown it have a say.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from label_ranker.labelling.annotations import ReadAnnotation
from label_ranker.labelling.config import LabellingConfig
from label_ranker.labelling.consensus import QuestionConsensus, Verdict, latest_of_each_voter
from label_ranker.labelling.origins import VOTES, Origin
from label_ranker.questions import Label, Question
from label_ranker.questions.models import Training


class FormConsensus:
    """People's labels for each question, worked out when first asked for.

    `annotations` are a snapshot's. `model` gives each question's arguments for `QuestionConsensus`.
    """

    def __init__(
        self,
        annotations: Iterable[ReadAnnotation],
        config: LabellingConfig,
        model: Callable[[Question], Mapping[str, Any]] = lambda _: {},
    ) -> None:
        self._annotations = [a for a in annotations if a.is_by_people]
        self._task_ids = dict.fromkeys(each.task_id for each in self._annotations)
        self._config, self._model = config, model
        self._agreed: dict[Question, QuestionConsensus] = {}
        self._verdicts: dict[Question, dict[int, Verdict]] = {}

    def consensus(self, question: Question) -> QuestionConsensus:
        """Settle a question among the tasks whose labels show it."""
        if question not in self._agreed:
            self._agreed[question] = QuestionConsensus(
                self._with_a_say(question), question, **self._model(question)
            )
        return self._agreed[question]

    def of(self, question: Question) -> dict[int, Verdict]:
        """Give each task's verdict on a question, in the order in which they were answered."""
        if question not in self._verdicts:
            self._verdicts[question] = self._settled(question)
        return self._verdicts[question]

    def training(self, question: Question) -> Training:
        """Give the labels that a model of this question should learn from, and their weights."""
        name = question.name
        if len(self._task_ids) == len(self._annotations):
            # Only the model could doubt a lone vote, and it learns most from what surprises it.
            return Training(
                {a.task_id: a.labels[name] for a in self._annotations if name in a.labels}, None
            )
        verdicts = self.of(question).items()
        return Training(
            {task_id: verdict.label for task_id, verdict in verdicts},
            {task_id: verdict.confidence or 0.0 for task_id, verdict in verdicts},
        )

    def _settled(self, question: Question) -> dict[int, Verdict]:
        own = self.consensus(question).verdicts()
        if not question.conditions:
            return own
        found = {
            i: under_parents(self._config, question, own.get(i), self._of_parents(question, i))
            for i in self._task_ids
        }
        return {task_id: verdict for task_id, verdict in found.items() if verdict}

    def _of_parents(self, question: Question, task_id: int) -> dict[str, Verdict]:
        found = ((p.name, self.of(p).get(task_id)) for p in self._config.parents(question))
        return {name: verdict for name, verdict in found if verdict}

    def _with_a_say(self, question: Question) -> list[ReadAnnotation]:
        if not self._config.parents(question):
            return self._annotations
        showing = {
            task_id
            for task_id in self._task_ids
            if self._config.is_shown(question, _labels(self._of_parents(question, task_id)))
        }
        annotations = [each for each in self._annotations if each.task_id in showing]
        return were_shown(question, annotations, self._config)


def were_shown(
    question: Question, annotations: list[ReadAnnotation], config: LabellingConfig
) -> list[ReadAnnotation]:
    """Keep the annotations whose own form showed the question, but no vote since replaced."""
    votes = (a for a in annotations if a.origin in VOTES and question.name in a.labels)
    standing = {vote.id for vote in latest_of_each_voter(votes).values()}
    return [
        each
        for each in annotations
        if (each.origin not in VOTES or each.id in standing)
        # A decision keeps only its own question's label.
        and (each.origin == Origin.DECISION or config.is_shown(question, each.labels))
    ]


def under_parents(
    config: LabellingConfig, question: Question, own: Verdict | None, parents: Mapping[str, Verdict]
) -> Verdict | None:
    """Adjust a question's verdict to those on the questions that show or hide it."""
    if not parents:
        return own if config.is_shown(question, {}) else None
    weakest = min(parents.values(), key=lambda verdict: verdict.confidence or 0.0)
    if not config.is_shown(question, _labels(parents)):
        return weakest._replace(label=question.not_asked)
    if own is None or own.confidence is None or weakest.confidence is None:
        return own
    # It is right only if the answer that led to it is.
    return own._replace(confidence=own.confidence * weakest.confidence)


def _labels(verdicts: Mapping[str, Verdict]) -> dict[str, Label]:
    return {name: verdict.label for name, verdict in verdicts.items()}
