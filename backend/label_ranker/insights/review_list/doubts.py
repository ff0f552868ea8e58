"""The labels that are worth a reviewer's look: the disputed and the likely wrong."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal, NamedTuple

from label_ranker.labelling.consensus import QuestionConsensus
from label_ranker.questions import Label

if TYPE_CHECKING:
    from ranked_batch.crowd.result import Doubtful

Kind = Literal["disputed", "likely wrong", "settled"]


class DoubtedLabel(NamedTuple):
    """One task's label for one question, and the likeliest other."""

    task_id: int
    question: str
    kind: Kind
    label: Label
    confidence: float
    rival: Label
    rival_confidence: float


def doubted_labels(consensuses: Iterable[QuestionConsensus]) -> list[DoubtedLabel]:
    """Those of all these questions, the least sure first."""
    doubted = [
        DoubtedLabel(
            each.task,
            agreed.question.name,
            kind,
            agreed.label(each.label, each.task),
            each.confidence,
            agreed.label(each.rival, each.task),
            each.rival_confidence,
        )
        for agreed in consensuses
        for kind, listed in _by_kind(agreed).items()
        for each in listed
    ]
    return sorted(doubted, key=lambda each: (each.confidence, each.task_id))


def _by_kind(agreed: QuestionConsensus) -> dict[Kind, list["Doubtful"]]:
    return {"disputed": agreed.found.disputed, "likely wrong": agreed.found.likely_wrong}
