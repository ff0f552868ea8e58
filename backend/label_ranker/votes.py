"""From annotations to votes, and from those to one label a task."""

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from ranked_batch.crowd.result import Consensus


class GivenAnswer(NamedTuple):
    task_id: int
    id: int
    annotator: int | None
    label: str | None
    is_skip: bool
    given_at: float
    is_truth: bool = False
    seconds: float | None = None


def latest_votes(answers: Iterable[GivenAnswer]) -> dict[tuple[int, int], GivenAnswer]:
    """Each person's one vote on each task, by task and voter, given answers oldest first.

    Answers whose author's account is gone get voters with negative numbers.
    """
    votes = {}
    nameless: Counter[int] = Counter()
    for answer in answers:
        if answer.label is not None:
            if answer.annotator is None:
                nameless[answer.task_id] += 1
            votes[answer.task_id, answer.annotator or -nameless[answer.task_id]] = answer
    return votes


def truths(answers: Iterable[GivenAnswer]) -> dict[int, str]:
    return {a.task_id: a.label for a in answers if a.is_truth and a.label is not None}


def find_consensus(answers: list[GivenAnswer], **model: Any) -> "Consensus":
    """`model` is the `features` and `rows`, or the `opinions`, of `ranked_batch.consensus`."""
    # Imported here, as it takes a second and most commands only need `GivenAnswer`.
    from ranked_batch import consensus

    votes = latest_votes(answers)
    return consensus(
        [task_id for task_id, _ in votes],
        [voter for _, voter in votes],
        [answer.label for answer in votes.values()],
        truth=truths(answers),
        **model,
    )
