"""Replays the labels in the order that they came, and has each model guess the next ones."""

from collections import Counter
from collections.abc import Callable, Container, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

SMALLEST_STEP = 10
STEP = 0.05
# A model's predictions are compared with those of one that had this share of its labels.
EARLIER = 2 / 3
MOST_RANKED_TRIALS = 1_000
STOP_SET = 1_000

# From the tasks to learn from and those to guess, to the guesses that can be made.
Guess = Callable[[Sequence[Any], Sequence[Any]], Mapping[Any, Hashable]]


class Trial(NamedTuple):
    """A guess by a model that had learnt from `labels` labels, none of them this task's."""

    task: Any
    labels: int
    is_random: bool
    guess: Hashable


class Snapshot(NamedTuple):
    labels: int
    guesses: list[Hashable]  # For the stop set.


class Stability(NamedTuple):
    labels: int
    kappa: float
    changed: float  # The share of the stop set whose guess differs.


@dataclass
class History:
    """`stop_set` is a fixed random sample of the pool, on which models are compared."""

    stop_set: list[Any]
    replayed: int = 0
    trials: list[Trial] = field(default_factory=list)
    snapshots: list[Snapshot] = field(default_factory=list)
    stability: list[Stability] = field(default_factory=list)

    def is_behind(self, labels: int) -> bool:
        return labels >= self._next_stop()

    def advance(self, order: Sequence[Any], randoms: Container[Any], guess: Guess) -> None:
        """Fit one model. `order` has the labelled tasks, the oldest first."""
        if not self.replayed:
            # Of labels that were there before, the last third shows whether predictions settle.
            first_random = next((n for n, task in enumerate(order) if task in randoms), len(order))
            self.replayed = min(first_random, int(EARLIER * len(order) * (1 - 4 * STEP)))
        labels, stop = self.replayed, self._next_stop()
        tried = {trial.task for trial in self.trials}
        coming = [task for task in order[labels:stop] if task not in tried]
        guesses = guess(order[:labels], [*coming, *self.stop_set])
        self.replayed = stop
        if not guesses:
            return
        self.trials += [Trial(t, labels, t in randoms, guesses[t]) for t in coming if t in guesses]
        forgotten = set(
            [trial for trial in self.trials if not trial.is_random][:-MOST_RANKED_TRIALS]
        )
        self.trials = [trial for trial in self.trials if trial not in forgotten]
        self._compare(Snapshot(labels, [guesses.get(task) for task in self.stop_set]))

    def _next_stop(self) -> int:
        return self.replayed + max(SMALLEST_STEP, int(STEP * self.replayed))

    def _compare(self, now: Snapshot) -> None:
        old_enough = [each for each in self.snapshots if each.labels <= EARLIER * now.labels]
        self.snapshots = [*old_enough[-1:], *self.snapshots[len(old_enough) :], now]
        if not old_enough:
            return
        pairs = [
            pair
            for pair in zip(old_enough[-1].guesses, now.guesses, strict=True)
            if None not in pair
        ]
        if pairs:
            self.stability.append(Stability(now.labels, *_kappa_and_change(pairs)))


def _kappa_and_change(pairs: list[tuple[Hashable, Hashable]]) -> tuple[float, float]:
    """Cohen's kappa, as Bloodgood and Vijay-Shanker's stabilising predictions use it."""
    before, after = (Counter(side) for side in zip(*pairs, strict=True))
    changed = sum(a != b for a, b in pairs) / len(pairs)
    by_chance = 1 - sum(before[guess] * after[guess] for guess in before) / len(pairs) ** 2
    return (1 - changed / by_chance if by_chance > 1e-9 else 0.0), changed
