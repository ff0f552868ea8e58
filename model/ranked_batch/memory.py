"""The work on one feature matrix that later rankings can reuse."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Lock
from typing import Any, cast

import numpy as np

from ranked_batch.arrays import Matrix, Rows
from ranked_batch.spaces.base import Space
from ranked_batch.spaces.damped import damped_if_table
from ranked_batch.spaces.nearest import Nearest
from ranked_batch.spaces.squared_euclidean import SquaredEuclidean


class Memory:
    """Checked features and what has been computed from them. Safe to share between threads."""

    def __init__(self, X: Matrix) -> None:
        self.X = X
        self._results: dict[object, Any] = {}
        self._locks: dict[object, Lock] = {}
        self._nearest: dict[object, Nearest] = {}

    def __len__(self) -> int:
        return int(self.X.shape[0])

    def once[Result](self, key: object, compute: Callable[[], Result]) -> Result:
        """Compute a result the first time that its key is asked for, and keep it."""
        # A lock for each key: a thread waits only for a result that it needs itself.
        with self._locks.setdefault(key, Lock()):
            if key not in self._results:
                self._results[key] = compute()
            return cast(Result, self._results[key])

    def shuffled(self, seed: int) -> Rows:
        """All row numbers, in the random order that the seed gives."""
        random = np.random.default_rng(seed)
        return self.once(("shuffled", seed), lambda: random.permutation(len(self)))

    def space[SomeSpace: Space](self, space_type: Callable[[Matrix], SomeSpace]) -> SomeSpace:
        """The distances of this type between the rows."""
        return self.once(space_type, lambda: space_type(self.X))

    def damped_space(self) -> SquaredEuclidean:
        """The distances that `auto` covers by, and that kernels are made of."""
        space = self.space(SquaredEuclidean)
        return self.once(damped_if_table, lambda: damped_if_table(space, self.X.shape[1]))

    @contextmanager
    def nearest(self, space: Space, others: Rows, role: object = "labelled") -> Iterator[Nearest]:
        """Lends what is known of each row's nearest of `others`, and keeps what is learnt."""
        # No lock: any earlier state is a correct starting point, so the last writer may win.
        earlier = self._nearest.get((space, role))
        if earlier and np.isin(earlier.others, others).all():
            nearest = earlier.copy()
        else:
            nearest = Nearest(space, np.full(len(self), np.inf, np.float32))
        nearest.extend(np.setdiff1d(others, nearest.others, assume_unique=True))
        # A ranking ends when its caller has picks enough, which closes its generator.
        with suppress(GeneratorExit):
            yield nearest
        self._nearest[space, role] = nearest
