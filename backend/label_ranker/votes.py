"""From annotations to one label a task."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple


class GivenAnswer(NamedTuple):
    task_id: int
    id: int
    annotator: int | None
    label: str | None
    is_skip: bool
    given_at: float


def majority_labels(answers: Iterable[GivenAnswer]) -> dict[int, str]:
    """Each task's most voted class, given answers oldest first.

    A person's latest answer is their one vote, skips are no votes, and a tie goes to the class
    that was voted for first.
    """
    votes: defaultdict[int, dict[int | None, str]] = defaultdict(dict)
    for answer in answers:
        if answer.label is not None:
            votes[answer.task_id][answer.annotator] = answer.label
    return {task: Counter(cast.values()).most_common(1)[0][0] for task, cast in votes.items()}
