"""Keeps track of which random tasks still stand for a project's unlabelled ones."""

from collections.abc import Collection

from pydantic import BaseModel

from label_ranker.store.tables import Project

# Beyond these, the random tasks so far were drawn from another pool.
_MOST_GROWTH = 0.25
_MOST_DELETED = 0.25


class RandomSample(BaseModel):
    """The draws since the pool last changed. All of a project's questions share it."""

    # The pool when the sample began.
    pool_size: int
    newest_task: int
    # The project at the last review.
    newest_seen: int
    retrain_seen: int
    spent: list[int] = []  # Random tasks that were drawn from an earlier pool.
    change: str | None = None  # In words, what ended the last sample.
    # Unless the order is live, its random tasks are drawn anew only by a retrain.
    awaits_retrain: bool = False

    @classmethod
    def of_pool(cls, task_ids: Collection[int], project: Project) -> "RandomSample":
        newest = max(task_ids, default=0)
        return cls(
            pool_size=len(task_ids),
            newest_task=newest,
            newest_seen=newest,
            retrain_seen=project.retrain_ranked,
        )

    def follow(
        self,
        project: Project,
        task_ids: Collection[int],
        unlabelled: Collection[int],
        labelled_randoms: set[int],
    ) -> bool:
        """Catch up with the project, and return whether the sample had to begin anew."""
        change, newest = self._change(task_ids, unlabelled), max(task_ids, default=0)
        # An empty project's first tasks get their draws as they are ranked.
        was_empty = not self.pool_size
        if change:
            self.pool_size, self.newest_task = len(task_ids), newest
            # With no random task labelled yet, nothing was lost that needs explaining.
            self.change = change if labelled_randoms else None
        if (change and not was_empty) or self.awaits_retrain:
            self.spent = sorted(labelled_randoms)
            is_redrawn = project.options.is_live or project.retrain_ranked > self.retrain_seen
            self.awaits_retrain = not is_redrawn
        self.newest_seen, self.retrain_seen = newest, project.retrain_ranked
        return bool(change)

    def _change(self, task_ids: Collection[int], unlabelled: Collection[int]) -> str | None:
        added = sum(task_id > self.newest_task for task_id in task_ids)
        deleted = self.pool_size - (len(task_ids) - added)
        if deleted > _MOST_DELETED * self.pool_size:
            return f"{deleted:,} tasks were deleted or can no longer be read"
        # Against the unlabelled tasks: a small import swamps them once most of a project is done.
        new = sum(task_id > self.newest_task for task_id in unlabelled)
        is_just_added = max(task_ids, default=0) > self.newest_seen
        if is_just_added and new > _MOST_GROWTH * (len(unlabelled) - new):
            return f"{added:,} tasks were added"
        return None
