"""What people have done in a project so far."""

from collections import defaultdict
from functools import cached_property

from label_ranker.store import Store
from label_ranker.votes import GivenAnswer, find_consensus
from ranked_batch.crowd.result import Consensus

# With this many people's skips, a task is taken to be one that everyone skips.
SKIPS_THAT_SHUN = 2


class Work:
    """A snapshot of the answers. The rest is worked out when first asked for."""

    def __init__(self, store: Store, project_id: int) -> None:
        self._store, self._project_id = store, project_id
        self.answers = store.tasks(project_id).answers()
        self.closed = store.tasks(project_id).closed_ids()

    @cached_property
    def by_task(self) -> dict[int, list[GivenAnswer]]:
        by_task = defaultdict(list)
        for answer in self.answers:
            by_task[answer.task_id].append(answer)
        return dict(by_task)

    @cached_property
    def skipped(self) -> set[int]:
        return {answer.task_id for answer in self.answers if answer.is_skip}

    @cached_property
    def shunned(self) -> set[int]:
        return {
            task_id
            for task_id in self.skipped
            if len({a.annotator for a in self.by_task[task_id] if a.is_skip}) >= SKIPS_THAT_SHUN
        }

    @cached_property
    def consensus(self) -> Consensus:
        """With the model's opinions, as of the last review."""
        opinions = self._store.reviews(self._project_id).opinions()
        return find_consensus(self.answers, opinions=opinions)

    @cached_property
    def training(self) -> tuple[dict[int, str], dict[int, float] | None]:
        """The labels to learn from, and their weights if they differ."""
        votes = [answer for answer in self.answers if answer.label is not None]
        labels = {vote.task_id: vote.label or "" for vote in votes}
        if len(labels) == len(votes):
            # Only the model could doubt a lone vote, and it learns most from what surprises it.
            return labels, None
        return self.consensus.labels, self.consensus.confidences
