"""Keeps track of how well the random tasks so far stand for a project's unlabelled ones.

They do so fully while tasks only leave the pool through our order. Tasks that come into it, or
leave it another way, make it drift. A small drift widens the accuracy's interval, and fades as
further random tasks are drawn. A large one starts the sample anew.
"""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from label_ranker.base.plurals import counted
from label_ranker.store.tables import Project
from ranked_batch.progress.curve import Drift

# The sample begins anew once the pool has grown or shrunk by a quarter, which was set by judgement.
# Here that is given as a share of the pool's new size.
_MOST_ADDED, _MOST_REMOVED = 1 / 5, 1 / 3
# Tasks count as done outside our order after this many usual gaps with no random one among them.
# Independent draws would leave such a gap about once in twenty times.
_LONGEST_GAP = 3


class PoolIds(NamedTuple):
    """The ids of a project's tasks, by what they mean for the sample."""

    unlabelled: set[int]  # Readable, open, and with no annotation.
    served: set[int]  # Answered or skipped by people, and not seen to be out of turn.
    randoms: set[int]  # Those that have their place in the order by lot.


class RandomSample(BaseModel):
    """The random tasks drawn since the pool last changed much. All questions share them."""

    # As of the last review.
    unlabelled: str  # Packed ids.
    draws: int = 0
    retrain: int

    # The drift since each draw, averaged over the draws, as shares of the pool.
    added: float = 0.0
    removed: float = 0.0
    # Tasks that came and cannot be drawn yet. Unless the order is live, that takes a retrain.
    undrawn: int = 0
    # About how many tasks people did with no random one among them, so not through our order.
    bypassed: int = 0
    spent: list[int] = []  # Random tasks that are no fair draws from this pool.
    change: str | None = None  # In words, what ended the last sample.
    awaits_retrain: bool = False

    @classmethod
    def of(cls, project: Project, unlabelled: set[int]) -> RandomSample:
        """Begin a sample of these unlabelled tasks."""
        return cls(unlabelled=_packed(unlabelled), retrain=project.retrain.ranked)

    def among_unlabelled(self, task_ids: Collection[int]) -> set[int]:
        """Pick those of these tasks that were unlabelled at the last review."""
        return _unpacked(self.unlabelled).intersection(task_ids) if task_ids else set()

    def drift(self, pool: PoolIds) -> Drift:
        """Tell how far the pool has changed since the random tasks were drawn from it."""
        size = max(len(pool.unlabelled), 1)
        return Drift(added=self.added + self.undrawn / size, removed=self.removed)

    def follow(self, project: Project, pool: PoolIds) -> bool:
        """Catch up with the project, and return whether the sample had to begin anew."""
        before, share = _unpacked(self.unlabelled), project.options.random_share
        came, left = pool.unlabelled - before, before - pool.unlabelled
        taken = left - pool.served
        self.spent = sorted({*self.spent, *taken & pool.randoms})
        gap = round(_LONGEST_GAP / share) if share else 0
        self._count_drift(pool, served=len(left - taken), taken=len(taken), gap=gap)
        # Tasks that come into an empty pool get their draws as they are ranked.
        has_others = len(came) < len(pool.unlabelled)
        is_retrained = project.retrain.ranked > self.retrain
        is_redrawn = project.options.is_live or is_retrained or not has_others
        self.undrawn = min(self.undrawn + len(came), len(pool.unlabelled))
        waiting = self.undrawn
        if is_redrawn:
            self.added, self.undrawn = self.drift(pool).added if self.draws else 0.0, 0

        change = None
        if came and self.drift(pool).added > _MOST_ADDED:
            change = f"{counted(waiting, 'task was', 'tasks were')} added or reopened"
            self.awaits_retrain = True
        elif self._has_lost_too_many(pool, gap):
            change = "Many tasks were deleted, or labelled outside our order"
        if change:
            # With no random task done yet, nothing was lost that needs explaining.
            self.change = change if self.draws else self.change
        if change or self.awaits_retrain:
            self._begin_anew(pool)
        self.awaits_retrain &= not is_redrawn
        self.unlabelled, self.retrain = _packed(pool.unlabelled), project.retrain.ranked
        return bool(change)

    def _count_drift(self, pool: PoolIds, *, served: int, taken: int, gap: int) -> None:
        """Update the drift. Of the tasks that left, some were `served` and the rest `taken`."""
        draws = len((pool.randoms & pool.served).difference(self.spent))
        if not draws:
            self.added, self.removed, self.bypassed, self.draws = 0.0, 0.0, 0, 0
            return
        earlier = min(self.draws / draws, 1)
        self.added *= earlier
        self.removed = earlier * self.removed + taken / max(len(pool.unlabelled), 1)
        self.bypassed = max(self.bypassed + served - max(draws - self.draws, 0) * gap, 0)
        self.draws = draws

    def _has_lost_too_many(self, pool: PoolIds, gap: int) -> bool:
        """Tell if too many left outside our order, which may leave only the hard tasks."""
        bypassed = self.bypassed / max(len(pool.unlabelled), 1) if self.bypassed > gap else 0
        return self.removed + bypassed > _MOST_REMOVED

    def _begin_anew(self, pool: PoolIds) -> None:
        self.spent = sorted({*self.spent, *pool.randoms & pool.served})
        self.added, self.removed, self.bypassed, self.draws = 0.0, 0.0, 0, 0


def _packed(task_ids: set[int]) -> str:
    """Write ids as short text, since they are saved at every review. Most steps are 1."""
    steps = np.diff(np.sort(np.fromiter(task_ids, "<i8")), prepend=0)
    return b64encode(zlib.compress(steps.astype("<i8").tobytes(), level=1)).decode()


def _unpacked(text: str) -> set[int]:
    return set(np.frombuffer(zlib.decompress(b64decode(text)), "<i8").cumsum().tolist())
