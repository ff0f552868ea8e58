"""The work on one feature matrix that later rankings can reuse."""

from collections.abc import Callable
from threading import Lock
from typing import Any, TypeVar, cast

from ranked_batch.arrays import Floats, Matrix, Rows
from ranked_batch.nearest import NearestLabelled
from ranked_batch.spaces.base import Space

Result = TypeVar("Result")
SomeSpace = TypeVar("SomeSpace", bound=Space)


class Memory:
    """Checked features and what has been computed from them. Safe to share between threads."""

    def __init__(self, X: Matrix) -> None:
        self.X = X
        self._results: dict[object, Any] = {}
        self._locks: dict[object, Lock] = {}
        self._nearest: dict[Space, NearestLabelled] = {}

    def __len__(self) -> int:
        return int(self.X.shape[0])

    def once(self, key: object, compute: Callable[[], Result]) -> Result:
        # A lock for each key: a thread waits only for a result that it needs itself.
        with self._locks.setdefault(key, Lock()):
            if key not in self._results:
                self._results[key] = compute()
            return cast(Result, self._results[key])

    def space(self, space_type: Callable[[Matrix], SomeSpace]) -> SomeSpace:
        return self.once(space_type, lambda: space_type(self.X))

    def distances_to_labelled(self, space: Space, labelled: Rows) -> Floats:
        # No lock: any earlier state is a correct starting point, so the last writer may win.
        earlier = self._nearest.get(space) or NearestLabelled.without_labels(len(self))
        current = self._nearest[space] = earlier.updated(space, labelled)
        return current.distances
