"""Picks each task's set of classes from what its voters gave, and names the likeliest other."""

from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from ranked_batch.arrays import Floats, smallest
from ranked_batch.crowd.sets.inference import SetInference
from ranked_batch.crowd.sets.layout import VoteLayout
from ranked_batch.crowd.votes import Votes


class ChosenSets(NamedTuple):
    """For each task, a set of classes as a row of ticks, and its chance."""

    ticks: Any
    chances: Floats

    def differs(self, other: ChosenSets) -> Any:
        """For each task, whether the other's set is a different one."""
        return (self.ticks != other.ticks).any(axis=1)

    def beats(self, other: ChosenSets) -> Any:
        """For each task, whether this set is different from the other's and likelier."""
        return (self.chances > other.chances) & self.differs(other)

    def replaced(self, tasks: Any, other: ChosenSets) -> ChosenSets:
        """A copy that has the other's sets on the tasks that are marked."""
        return ChosenSets(
            np.where(tasks[:, np.newaxis], other.ticks, self.ticks),
            np.where(tasks, other.chances, self.chances),
        )


class Chooser:
    """Chooses each task's label and rival from the votes alone, leaving the truth aside."""

    def __init__(self, votes: Votes, layout: VoteLayout, inference: SetInference) -> None:
        self._votes, self._layout, self._posterior = votes, layout, inference.posterior
        self._answers = votes.ticks.astype(bool)
        self._sizes = np.diff(self._answers.indptr)
        # Each class's log odds if every voter slipped.
        log_all_miss = self._posterior.log_all_miss[:, np.newaxis].astype(np.float32)
        self._log_odds = inference.prior.log_odds + log_all_miss
        self._log_odds[layout.cell_tasks, layout.cell_classes] = self._posterior.cell_log_odds

    def label_and_rival(self) -> tuple[ChosenSets, ChosenSets]:
        """Choose the likeliest set that a voter gave or that merges the votes, and the next."""
        first, second = self._likeliest_given()
        merger = self._merger()
        is_better = self._are_mergers(merger.ticks, merger.beats(first))
        label, rival = first.replaced(is_better, merger), second.replaced(is_better, first)
        for other in self._likeliest_by_class():
            rival = rival.replaced(other.beats(rival) & other.differs(label), other)
        return label, rival

    def _likeliest_given(self) -> tuple[ChosenSets, ChosenSets]:
        """The two likeliest sets that voters gave. A lone one comes again, with no chance."""
        layout, chances = self._layout, self._posterior.candidates
        # Ties go by the classes' numbers, so that they do not depend on the order of the votes.
        tie_breaks = self._answers @ np.sqrt(np.arange(layout.class_count) + 2)
        order = np.lexsort(
            (tie_breaks[layout.candidate_answers], -chances.round(9), layout.candidate_tasks)
        )
        counts = np.bincount(layout.candidate_tasks)
        firsts = counts.cumsum() - counts
        best, next_best = order[firsts], order[firsts + (counts > 1)]
        first, second = (self._answers[layout.candidate_answers[c]] for c in (best, next_best))
        return (
            ChosenSets(first.toarray(), chances[best]),
            ChosenSets(second.toarray(), chances[next_best] * (counts > 1)),
        )

    def _merger(self) -> ChosenSets:
        """The classes that all voters ticked, and the disputed ones that are likelier than not."""
        layout = self._layout
        ticked = np.bincount(layout.tick_cells, minlength=len(layout.cell_tasks))
        is_unanimous = ticked == self._votes.by_task[layout.cell_tasks]
        is_held = (ticked > 0) & (is_unanimous | (self._posterior.cell_log_odds > 0))
        ticks = np.zeros(self._log_odds.shape, bool)
        ticks[layout.cell_tasks, layout.cell_classes] = is_held
        return self._if_all_slipped(ticks)

    def _are_mergers(self, ticks: Any, is_wanted: Any) -> Any:
        """Which of the wanted tasks' sets the form could produce, though no voter did.

        Any two classes must be together in some vote, as they may exclude each other: two spans
        that overlap, for one. The empty set says that no class fits, so it too needs a vote.
        """
        is_merger = is_wanted & ticks.any(axis=1)
        tasks = np.flatnonzero(is_merger)
        bounds = np.searchsorted(self._layout.candidate_tasks, [tasks, tasks + 1])
        for task, start, end in zip(tasks.tolist(), *bounds.tolist(), strict=True):
            held = set(np.flatnonzero(ticks[task]).tolist())
            given = [held & self._classes_of(candidate) for candidate in range(start, end)]
            disputed = combinations(held - set.intersection(*given), 2)
            is_merger[task] = all(any(a in g and b in g for g in given) for a, b in disputed)
        return is_merger

    def _likeliest_by_class(self) -> list[ChosenSets]:
        """The classes that are likelier than not, with the two least sure either way."""
        sets, each = [self._log_odds > 0], np.arange(len(self._log_odds))
        for classes in smallest(np.abs(self._log_odds), 2).T:
            flips = np.zeros_like(sets[0])
            flips[each, classes] = True
            sets += [ticks ^ flips for ticks in sets]
        return list(map(self._if_all_slipped, sets))

    def _if_all_slipped(self, ticks: Any) -> ChosenSets:
        """A set has no chance if it is longer or shorter than any answer on any task.

        The form may forbid it, by `maxUsages` or by requiring an answer.
        """
        sizes = np.count_nonzero(ticks, axis=1)
        log_odds = np.einsum("ij,ij->i", self._log_odds, ticks)
        is_allowed = (self._sizes.min() <= sizes) & (sizes <= self._sizes.max())
        return ChosenSets(ticks, self._posterior.chances_unvoted(log_odds, sizes == 0) * is_allowed)

    def _classes_of(self, candidate: int) -> set[int]:
        answer, starts = self._layout.candidate_answers[candidate], self._answers.indptr
        return set(self._answers.indices[starts[answer] : starts[answer + 1]].tolist())


def as_sets(ticks: Any, names: list[Any]) -> list[frozenset[Any]]:
    """Each row of ticks as the set of its classes' names."""
    packed = np.packbits(ticks, axis=1)
    keys = packed.view(f"V{packed.shape[1]}").ravel()
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    distinct = [frozenset(names[n] for n in row.nonzero()[0].tolist()) for row in ticks[firsts]]
    return [distinct[place] for place in places.tolist()]
