"""Replays the labels in the order that they came, and has each model guess the next ones."""

from collections import Counter
from collections.abc import Callable, Collection, Container, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

# These are set by judgement, to keep a replay cheap; benchmarks/stopping.py measures the result.
SMALLEST_STEP = 10  # The fewest new labels between two fits,
LONGEST_WAIT = 30  # the most that a fit waits for,
STEP = 0.05  # and between those, their share of the labels so far.
# A model's predictions are compared with those of one that had this share of its labels.
EARLIER = 2 / 3
MOST_RANKED_TRIALS = 1_000  # The latest guesses at ranked tasks that are kept.
STOP_SET = 1_000  # The tasks on which two models' predictions are compared,
FEWEST_COMPARED = 50  # and the fewest of them that make a comparison.
FOLDS = 3  # Of a cross-validation,
MOST_CROSSED = 3_000  # which takes this many of the latest labels.

# From the tasks to learn from and those to guess, to the guesses that can be made.
Guess = Callable[[Sequence[Any], Sequence[Any]], Mapping[Any, Hashable]]


class Trial(NamedTuple):
    """A guess by a model that had learnt from `labels` labels, none of them this task's."""

    task: Any
    labels: int
    is_random: bool
    guess: Hashable


class Snapshot(NamedTuple):
    """What a model with so many `labels` predicted."""

    labels: int
    guesses: list[Hashable]  # For the stop set.


class Stability(NamedTuple):
    """How far a model with so many `labels` agrees with an earlier one."""

    labels: int
    kappa: float
    changed: float  # The share of the stop set whose guess differs.


def labels_between_fits(labels: int) -> int:
    """How many new labels the next fit waits for."""
    return min(max(int(STEP * labels), SMALLEST_STEP), LONGEST_WAIT)


@dataclass
class History:
    """What the models of a project have guessed so far, as its labels came in."""

    stop_set: list[Any]  # A random sample of the pool. Models are compared on its unlabelled part.
    learnt: list[Any] = field(default_factory=list)  # The tasks whose labels were replayed.
    trials: list[Trial] = field(default_factory=list)
    snapshots: list[Snapshot] = field(default_factory=list)
    stability: list[Stability] = field(default_factory=list)
    crossed: list[Trial] = field(default_factory=list)  # From the last cross-validation.

    def is_behind(self, labelled: Collection[Any]) -> bool:
        """Whether enough labels have not been replayed yet for another fit."""
        step = labels_between_fits(len(self.learnt))
        return len(set(labelled).difference(self.learnt)) >= step

    def advance(
        self,
        order: Sequence[Any],
        randoms: Container[Any],
        guess: Guess,
        not_asked: Hashable = None,
    ) -> None:
        """Fit one model. `order` has the labelled tasks, the oldest first.

        `not_asked` is a sub-question's label on the tasks that do not show it.
        """
        if not self.learnt:
            # Of labels that were there before, the last half shows whether predictions settle.
            first_random = next((n for n, task in enumerate(order) if task in randoms), len(order))
            self.learnt = list(order[: min(first_random, len(order) // 2)])
        learnt = set(self.learnt)
        known = [task for task in order if task in learnt]
        step = max(SMALLEST_STEP, int(STEP * len(known)))
        coming = [task for task in order if task not in learnt][:step]
        guesses = guess(known, [*coming, *(task for task in self.stop_set if task not in learnt)])
        self.learnt += coming
        if not guesses:
            return
        new = [Trial(t, len(known), t in randoms, guesses[t]) for t in coming if t in guesses]
        ranked = [trial for trial in self.trials + new if not trial.is_random][-MOST_RANKED_TRIALS:]
        self.trials = [trial for trial in self.trials + new if trial.is_random] + ranked
        if not self.snapshots or len(known) >= int((1 + STEP) * self.snapshots[-1].labels):
            now = Snapshot(len(known), [guesses.get(task) for task in self.stop_set])
            self._compare(now, not_asked)

    def cross_validate(self, order: Sequence[Any], guess: Guess) -> None:
        """Guess each of the latest labelled tasks from the others, a fold at a time."""
        latest, self.crossed = order[-MOST_CROSSED:], []
        for fold in range(FOLDS):
            known = [task for place, task in enumerate(latest) if place % FOLDS != fold]
            guesses = guess(known, latest[fold::FOLDS])
            self.crossed += [Trial(task, len(known), False, guesses[task]) for task in guesses]

    def renew(self, stop_set: list[Any]) -> None:
        """Take a new stop set and trust no earlier random task, as the pool has changed."""
        self.stop_set, self.snapshots, self.stability = stop_set, [], []
        self.trials = [trial._replace(is_random=False) for trial in self.trials]

    def _compare(self, now: Snapshot, not_asked: Hashable) -> None:
        old_enough = [each for each in self.snapshots if each.labels <= EARLIER * now.labels]
        self.snapshots = [*old_enough[-1:], *self.snapshots[len(old_enough) :], now]
        if not old_enough:
            return
        both = zip(old_enough[-1].guesses, now.guesses, strict=True)
        # Where a sub-question is rare, agreeing that it is not asked would hide every change.
        pairs = [pair for pair in both if None not in pair and pair != (not_asked, not_asked)]
        if len(pairs) >= FEWEST_COMPARED:
            self.stability.append(Stability(now.labels, *_kappa_and_change(pairs)))


def _kappa_and_change(pairs: list[tuple[Hashable, Hashable]]) -> tuple[float, float]:
    """Cohen's kappa, as Bloodgood and Vijay-Shanker's stabilising predictions use it."""
    before, after = (Counter(side) for side in zip(*pairs, strict=True))
    changed = sum(a != b for a, b in pairs) / len(pairs)
    by_chance = 1 - sum(before[guess] * after[guess] for guess in before) / len(pairs) ** 2
    return (1 - changed / by_chance if by_chance > 1e-9 else 0.0), changed
