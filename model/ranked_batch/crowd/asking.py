"""Adaptive voting: which tasks are worth one more vote."""

from collections.abc import Container
from typing import Any

import numpy as np

from ranked_batch.crowd.result import Consensus
from ranked_batch.crowd.votes import UNKNOWN, Votes

UNSURE = 0.11  # The doubt from which a label is unsure; benchmarks/crowd.py tries others too.
# The rest is set by judgement.
# Each vote leaves fewer that could overturn the label, so the doubt must be this much greater.
DOUBT_BY_VOTE = 1.2
# Unlike a missing label, a wrong one is exported as right and teaches the model wrongly.
WRONG_LABEL_COST = 3
# Every worker has at least this many votes checked, and this share of their votes.
FEWEST_CHECKED = 6
CHECKED_SHARE = 0.05
FEWEST_ASKED = 25  # This many unsure tasks may always wait for a vote at once.


def worth_another_vote(
    found: Consensus,
    *,
    most: int = 5,
    has_new_tasks: bool = False,
    among: Container[Any] | None = None,
    asked: Container[Any] = (),
    unsure_from: float = UNSURE,
) -> list[Any]:
    """The tasks that should get one more vote, the most urgent first.

    Args:
        most: the most votes that a task may have.
        has_new_tasks: whether a vote could instead label a task that the model may get wrong. Then
            the more the model has to learn, the more unsure a label must be.
        among: the only tasks that may be returned.
        asked: tasks that already wait for a vote. They are not returned.
        unsure_from: the chance of being wrong from which a label counts as unsure.
    """
    votes, doubts = found.votes, found.verdicts.doubts
    is_asked = np.array([task in asked for task in votes.task_names], bool)
    may_ask = (votes.by_task < most) & (votes.truth == UNKNOWN) & ~is_asked
    if among is not None:
        may_ask &= np.array([task in among for task in votes.task_names], bool)
    new_task = found.model_doubt / WRONG_LABEL_COST if has_new_tasks else 0
    least = np.maximum(unsure_from * DOUBT_BY_VOTE ** (votes.by_task.clip(max=5) - 1), new_task)
    is_unsure = may_ask & (doubts > least)
    unsure = np.flatnonzero(is_unsure)
    unsure = unsure[np.argsort(-doubts[unsure], kind="stable")]
    # A few unlucky checks can make every label look unsure. So at most double what is known.
    room = max(FEWEST_ASKED, np.count_nonzero(votes.by_task > 1)) - is_asked.sum()
    unsure = unsure[: max(room, 0)]
    checks = _spot_checks(votes, is_asked | is_unsure, may_ask)
    return [votes.task_names[task] for task in [*checks, *unsure.tolist()]]


def _spot_checks(votes: Votes, is_coming: Any, may_ask: Any) -> list[int]:
    """Each worker's latest tasks, whatever their doubt, so that one who gets careless is seen."""
    is_covered = votes.is_checked | is_coming[votes.tasks]
    wanted = np.maximum(FEWEST_CHECKED, CHECKED_SHARE * np.bincount(votes.workers)).astype(int)
    lacking = wanted - np.bincount(votes.workers, is_covered)
    could_help = ~is_covered & may_ask[votes.tasks] & (lacking[votes.workers] > 0)
    checks = []
    for vote in reversed(np.flatnonzero(could_help)):
        if lacking[votes.workers[vote]] > 0:
            lacking[votes.workers[vote]] -= 1
            checks.append(int(votes.tasks[vote]))
    return checks
