"""Settles one question: from a project's annotations to one label a task."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import Any, Literal, NamedTuple

import ranked_batch
from label_ranker.labelling.annotations import ReadAnnotation
from label_ranker.labelling.origins import RULINGS, TRUTHS, VOTES
from label_ranker.questions import Label, Question

Basis = Literal["votes", "ground truth", "review", "machine", "model"]


class Verdict(NamedTuple):
    """A task's label, the chance that it is right if that is known, and what it rests on."""

    label: Label
    confidence: float | None
    source: Basis


class QuestionConsensus:
    """The consensus of people on one question. Machine labels have no part in it.

    A reviewer's latest ruling is the label. Failing that it is the ground truth, and failing that
    the votes decide. `annotations` come oldest first. `model` is the `features` and `rows`, or
    the `opinions`, of `ranked_batch.consensus`.
    """

    def __init__(
        self, annotations: Iterable[ReadAnnotation], question: Question, **model: Any
    ) -> None:
        self.question = question
        self._annotations = [a for a in annotations if question.name in a.labels and a.is_by_people]
        self.split_truths = self._tasks_whose_truths_differ()
        truths = (a for a in self._annotations if a.origin in TRUTHS and not self._is_vote(a))
        rulings = (a for a in self._annotations if a.origin in RULINGS)
        self.certain = {each.task_id: each for each in (*truths, *rulings)}
        self.votes = latest_of_each_voter(filter(self._is_vote, self._annotations))
        counted = (*self.votes.values(), *self.certain.values())
        self._ballots = question.ballots((a.task_id, a.labels[question.name]) for a in counted)
        # It knows labels in a form that `label` translates.
        self.found = ranked_batch.consensus(
            [task_id for task_id, _ in self.votes],
            [voter for _, voter in self.votes],
            list(map(self._as_vote, self.votes.values())),
            truth={task_id: self._as_vote(each) for task_id, each in self.certain.items()},
            accepted=[question.name in vote.accepted for vote in self.votes.values()],
            **(model if question.has_classes else {}),
        )

    @cached_property
    def labels(self) -> dict[int, Label]:
        """Each task's label, in the order in which the tasks were first answered."""
        task_ids = dict.fromkeys(each.task_id for each in self._annotations)
        return {task_id: self.label(self.found.labels[task_id], task_id) for task_id in task_ids}

    def verdicts(self) -> dict[int, Verdict]:
        """Give each task's label with its confidence and what it rests on."""
        sources: dict[int, Basis] = {
            task_id: "review" if each.origin in RULINGS else "ground truth"
            for task_id, each in self.certain.items()
        }
        confidences = self.found.confidences
        return {
            task_id: Verdict(label, confidences[task_id], sources.get(task_id, "votes"))
            for task_id, label in self.labels.items()
        }

    def label(self, found: Any, task_id: int) -> Label:
        """Give the label that a value in `found` stands for."""
        return self._ballots.label(found, task_id)

    def _is_vote(self, given: ReadAnnotation) -> bool:
        is_split_truth = given.origin in TRUTHS and given.task_id in self.split_truths
        return given.origin in VOTES or is_split_truth

    def _tasks_whose_truths_differ(self) -> set[int]:
        """Find the tasks whose ground truths contradict each other, and so are only votes."""
        truths = [
            (a.task_id, a.labels[self.question.name])
            for a in self._annotations
            if a.origin in TRUTHS
        ]
        latest = dict(truths)
        return {task_id for task_id, label in truths if label != latest[task_id]}

    def _as_vote(self, given: ReadAnnotation) -> Any:
        return self._ballots.vote(given.labels[self.question.name], given.task_id)


def latest_of_each_voter(votes: Iterable[ReadAnnotation]) -> dict[tuple[int, int], ReadAnnotation]:
    """Keep the last vote by task and voter. Unknown authors get negative numbers."""
    latest = {}
    nameless: Counter[int] = Counter()
    for vote in votes:
        if vote.author is None:
            nameless[vote.task_id] += 1
        latest[vote.task_id, vote.author or -nameless[vote.task_id]] = vote
    return latest
