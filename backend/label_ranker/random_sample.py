"""Keeps track of which random tasks still stand for a project's unlabelled ones."""

from collections.abc import Collection
from typing import NamedTuple

from pydantic import BaseModel

from label_ranker.plurals import counted
from label_ranker.store.tables import Project

# When this share of the pool has come or gone, the random tasks so far are from another pool.
_MOST_CHANGE = 0.25
# So many tasks may be done with no random one among them, as a multiple of the usual gap.
_LONGEST_GAP = 3


class PoolNow(NamedTuple):
    """The ids of a project's readable tasks, and of two parts of them."""

    task_ids: Collection[int]
    unlabelled: Collection[int]
    drawn: set[int]  # Those that were served at random, and answered or skipped.

    @property
    def newest(self) -> int:
        return max(self.task_ids, default=0)


class _Seen(BaseModel):
    """The project at the last review."""

    newest: int
    unlabelled: int
    drawn: int
    retrain: int

    @classmethod
    def now(cls, project: Project, pool: PoolNow) -> "_Seen":
        return cls(
            newest=pool.newest,
            unlabelled=len(pool.unlabelled),
            drawn=len(pool.drawn),
            retrain=project.retrain_ranked,
        )


class RandomSample(BaseModel):
    """The draws since the pool last changed. All of a project's questions share it."""

    # The pool when the sample began.
    pool_size: int
    newest_task: int
    seen: _Seen
    bypassed: int = 0  # About how many tasks have left it since, other than through our order.
    spent: list[int] = []  # Random tasks that were drawn from an earlier pool.
    change: str | None = None  # In words, what ended the last sample.
    # Unless the order is live, its random tasks are drawn anew only by a retrain.
    awaits_retrain: bool = False

    @classmethod
    def of(cls, project: Project, pool: PoolNow) -> "RandomSample":
        seen = _Seen.now(project, pool)
        return cls(pool_size=len(pool.task_ids), newest_task=pool.newest, seen=seen)

    def follow(self, project: Project, pool: PoolNow) -> bool:
        """Catch up with the project, and return whether the sample had to begin anew."""
        share = project.options.random_share
        longest_gap = round(_LONGEST_GAP / share) if share else 0
        self._count_bypassed(pool, longest_gap)
        other_tasks = self._other_tasks(pool)
        # An empty project's first tasks get their draws as they are ranked.
        if (other_tasks and self.pool_size) or self.awaits_retrain:
            is_redrawn = project.options.is_live or project.retrain_ranked > self.seen.retrain
            self.awaits_retrain, self.spent = not is_redrawn, sorted(pool.drawn)
        if change := other_tasks or self._bypass(pool, longest_gap):
            self.pool_size, self.newest_task, self.bypassed = len(pool.task_ids), pool.newest, 0
            # With no random task done yet, nothing was lost that needs explaining.
            self.spent, self.change = sorted(pool.drawn), change if pool.drawn else None
        self.seen = _Seen.now(project, pool)
        return bool(change)

    def _count_bypassed(self, pool: PoolNow, longest_gap: int) -> None:
        gone = self.seen.unlabelled - sum(
            task_id <= self.seen.newest for task_id in pool.unlabelled
        )
        in_our_order = max(len(pool.drawn) - self.seen.drawn, 0) * longest_gap
        has_draws = bool(pool.drawn.difference(self.spent))
        self.bypassed = max(self.bypassed + gone - in_our_order, 0) if has_draws else 0

    def _other_tasks(self, pool: PoolNow) -> str | None:
        added = sum(task_id > self.newest_task for task_id in pool.task_ids)
        deleted = self.pool_size - (len(pool.task_ids) - added)
        if deleted > _MOST_CHANGE * self.pool_size:
            return f"{counted(deleted, 'task was', 'tasks were')} deleted or can no longer be read"
        # Against the unlabelled tasks: a small import swamps them once most of a project is done.
        new = sum(task_id > self.newest_task for task_id in pool.unlabelled)
        if pool.newest > self.seen.newest and new > _MOST_CHANGE * (len(pool.unlabelled) - new):
            return f"{counted(added, 'task was', 'tasks were')} added"
        return None

    def _bypass(self, pool: PoolNow, longest_gap: int) -> str | None:
        """Accepting another model's surest predictions, for one, leaves only the hard tasks."""
        if self.bypassed > max(longest_gap, _MOST_CHANGE * (self.bypassed + len(pool.unlabelled))):
            return "Many tasks were deleted, or labelled outside our order"
        return None
