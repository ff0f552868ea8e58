"""From annotations to votes, and from those to one label a task."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from label_ranker.labelling.questions import Label, Question, Spans

_FEWEST_SPAN_NUMBERS = 64


class GivenAnswer(NamedTuple):
    """An annotation. `accepted` names the questions on which it kept a pre-label."""

    task_id: int
    id: int
    annotator: int | None
    labels: dict[str, Label]
    is_skip: bool
    given_at: float
    is_truth: bool = False
    seconds: float | None = None
    accepted: Sequence[str] = ()


class Training(NamedTuple):
    """Labels by task id, and their weights if they differ."""

    labels: Mapping[int, Label]
    weights: Mapping[int, float] | None


def latest_votes(
    answers: Iterable[GivenAnswer], question: str
) -> dict[tuple[int, int], GivenAnswer]:
    """Each person's one vote on each task, by task and voter, given answers oldest first.

    Answers whose author's account is gone get voters with negative numbers.
    """
    votes = {}
    nameless: Counter[int] = Counter()
    for answer in answers:
        if question in answer.labels:
            if answer.annotator is None:
                nameless[answer.task_id] += 1
            votes[answer.task_id, answer.annotator or -nameless[answer.task_id]] = answer
    return votes


class Agreed:
    """The consensus on one question. `found` knows labels in a form that `label` translates.

    `model` is the `features` and `rows`, or the `opinions`, of `ranked_batch.consensus`.
    """

    def __init__(self, answers: list[GivenAnswer], question: Question, **model: Any) -> None:
        # Imported here, as it takes a second and most commands only need `GivenAnswer`.
        from ranked_batch import consensus

        self.question = question
        self.votes = latest_votes(answers, question.name)
        self.truths = {a.task_id: a for a in answers if a.is_truth and question.name in a.labels}
        self._spans = self._number_spans() if isinstance(question, Spans) else None
        corrections = self._corrections()
        cast = {key: vote for key, vote in self.votes.items() if vote.id not in corrections}
        self.found = consensus(
            [task_id for task_id, _ in cast],
            [voter for _, voter in cast],
            list(map(self._as_vote, cast.values())),
            truth={task_id: self._as_vote(answer) for task_id, answer in self.truths.items()},
            accepted=[question.name in vote.accepted for vote in cast.values()],
            **({} if isinstance(question, Spans) else model),
        )

    @cached_property
    def labels(self) -> dict[int, Label]:
        return {task_id: self.label(found, task_id) for task_id, found in self.found.labels.items()}

    @property
    def training(self) -> Training:
        return Training(self.labels, self.found.confidences)

    def label(self, found: Any, task_id: int) -> Label:
        if self._spans is not None:
            return [list(span) for span, number in self._spans[task_id].items() if number in found]
        return sorted(found) if self.question.is_multiple else found

    def _as_vote(self, answer: GivenAnswer) -> Any:
        label = answer.labels[self.question.name]
        if self._spans is None:
            return label
        return [self._spans[answer.task_id][tuple(span)] for span in label]

    def _corrections(self) -> set[int]:
        """Ground truth added to votes that it contradicts. Its author is no voter on that task."""
        name, others = self.question.name, defaultdict(list)
        for (task_id, _), vote in self.votes.items():
            if task_id in self.truths and not vote.is_truth:
                others[task_id].append(vote)
        return {
            truth.id
            for task_id, votes in others.items()
            for truth in [self.truths[task_id]]
            if all(v.id < truth.id and v.labels[name] != truth.labels[name] for v in votes)
        }

    def _number_spans(self) -> dict[int, dict[tuple[Any, ...], int]]:
        """Each task's spans become classes to tick. Tasks share the numbers, to keep them few.

        They start at different ones, so that no number is ticked more often by chance.
        """
        spans: defaultdict[int, set[tuple[Any, ...]]] = defaultdict(set)
        for answer in (*self.votes.values(), *self.truths.values()):
            spans[answer.task_id].update(map(tuple, answer.labels[self.question.name]))
        count = max([_FEWEST_SPAN_NUMBERS, *map(len, spans.values())])
        return {
            task_id: {span: (task_id + place) % count for place, span in enumerate(sorted(own))}
            for task_id, own in spans.items()
        }
