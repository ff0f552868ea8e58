"""Sets of ticks as flat arrays, so that the work follows the ticks and not the classes."""

from functools import partial

import numpy as np

from ranked_batch.arrays import Floats, Rows
from ranked_batch.crowd.votes import UNKNOWN, Votes


class VoteLayout:
    """The votes as flat arrays. A "cell" is a task and a class that its votes or truth hold.

    A "candidate" is a task and a whole set that some vote on it, or its truth, is. A "tick" is a
    vote and one of its cells, and a "member" is a candidate and one of its cells. Each array is
    named for what it has an entry for, and then for what that entry is.
    """

    def __init__(self, votes: Votes, tasks: Rows | None = None) -> None:
        """With `tasks`, which are sorted, it holds only those, numbered from 0."""
        tasks = np.arange(len(votes.truth)) if tasks is None else tasks
        is_kept, truth = np.isin(votes.tasks, tasks), votes.truth[tasks]
        self.task_count, self.class_count = len(tasks), len(votes.class_names)
        self.worker_count = len(votes.worker_names)
        self.vote_tasks = np.searchsorted(tasks, votes.tasks[is_kept])
        self.vote_workers = votes.workers[is_kept]
        self.known_tasks = np.flatnonzero(truth != UNKNOWN)

        answer_count = len(votes.answer_names)
        given = np.append(votes.answers[is_kept], truth[self.known_tasks])
        codes = np.append(self.vote_tasks, self.known_tasks) * answer_count + given
        codes, candidates = np.unique(codes, return_inverse=True)
        self.candidate_tasks, self.candidate_answers = np.divmod(codes, answer_count)
        self.vote_candidates, self.true_candidates = np.split(candidates, [len(self.vote_tasks)])

        members = votes.ticks[self.candidate_answers]
        self.candidate_is_empty = np.diff(members.indptr) == 0
        self.member_candidates = np.repeat(np.arange(len(codes)), np.diff(members.indptr))
        codes = self.candidate_tasks[self.member_candidates] * self.class_count + members.indices
        codes, self.member_cells = np.unique(codes, return_inverse=True)
        self.cell_tasks, self.cell_classes = np.divmod(codes, self.class_count)

        ticks = votes.ticks[votes.answers[is_kept]]
        self.tick_votes = np.repeat(np.arange(len(self.vote_tasks)), np.diff(ticks.indptr))
        self.tick_workers, self.tick_classes = self.vote_workers[self.tick_votes], ticks.indices
        self.tick_cells = np.searchsorted(
            codes, self.vote_tasks[self.tick_votes] * self.class_count + self.tick_classes
        )

        candidate_count = len(self.candidate_tasks)
        # Each of these adds up one value for each vote, tick, cell or candidate, by its group.
        self.sum_votes_by_task = partial(_sums, self.vote_tasks, self.task_count)
        self.sum_votes_by_worker = partial(_sums, self.vote_workers, self.worker_count)
        self.sum_votes_by_candidate = partial(_sums, self.vote_candidates, candidate_count)
        self.sum_ticks_by_vote = partial(_sums, self.tick_votes, len(self.vote_tasks))
        self.sum_ticks_by_cell = partial(_sums, self.tick_cells, len(self.cell_tasks))
        self.sum_cells_by_task = partial(_sums, self.cell_tasks, self.task_count)
        self.sum_candidates_by_task = partial(_sums, self.candidate_tasks, self.task_count)

    def sum_cells_by_candidate(self, values: Floats) -> Floats:
        """For each candidate, the sum of its cells' values."""
        return _sums(self.member_candidates, len(self.candidate_tasks), values[self.member_cells])

    def sum_candidates_by_cell(self, values: Floats) -> Floats:
        """For each cell, the sum of the values of the candidates that hold it."""
        return _sums(self.member_cells, len(self.cell_tasks), values[self.member_candidates])


def _sums(groups: Rows, count: int, values: Floats) -> Floats:
    # With nothing to sum, `bincount` gives integers.
    return np.bincount(groups, values, count).astype(float, copy=False)
