"""Does slow work on each text or file once, a slice at a time."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, TypeVar

from label_ranker.base.batches import batches
from label_ranker.errors import Problem
from label_ranker.media.failures import Unreadable
from label_ranker.store import Store
from label_ranker.store.vectors import Vectors

Item = TypeVar("Item")
_BLOCK = 5_000


class Keeper(Protocol):
    failures: dict[bytes, str]

    def results(
        self,
        name: str,
        items: Mapping[bytes, Item],
        work: Callable[[list[Item]], Sequence[bytes | Unreadable]],
        at_once: int,
    ) -> Mapping[bytes, bytes]:
        """What the `work` of this `name` makes of the items, by their keys."""


class Share(NamedTuple):
    """Each of `of` workers starts with its own part of the keys, so that they rarely meet."""

    part: int = 0
    of: int = 1

    @classmethod
    def among(cls, workers: list[int], worker: int) -> "Share":
        return cls(workers.index(worker), len(workers))

    def ordered(self, keys: list[bytes]) -> list[bytes]:
        own = [key for key in keys if key[0] % self.of == self.part]
        return own + [key for key in reversed(keys) if key[0] % self.of != self.part]


@dataclass
class Kept:
    """One project's results so far. `failures` are remembered only here, so that they get retried.

    Only the project's own worker `prunes` results that no task needs, as others may see fewer.
    """

    store: Store
    project_id: int
    prunes: bool = False
    seconds: float = float("inf")  # For each kind of work.
    failures: dict[bytes, str] = field(default_factory=dict)
    share: Share = field(default_factory=Share)
    added: int = 0
    _by_name: dict[str, "Vectors | _InMemory"] = field(default_factory=dict)

    def results(
        self,
        name: str,
        items: Mapping[bytes, Item],
        work: Callable[[list[Item]], Sequence[bytes | Unreadable]],
        at_once: int,
    ) -> Mapping[bytes, bytes]:
        return self._vectors(name).of(list(self.ready(name, items, work, at_once)))

    def ready(
        self,
        name: str,
        items: Mapping[bytes, Item],
        work: Callable[[list[Item]], Sequence[bytes | Unreadable]],
        at_once: int,
    ) -> set[bytes]:
        """The keys of the results that are ready in time. One batch is done in any case."""
        saved = self._vectors(name)
        done = saved.digests()
        if self.prunes:
            saved.delete([key for key in done if key not in items])
        missing = [key for key in items if key not in done and key not in self.failures]
        deadline = time.monotonic() + self.seconds
        for batch in batches(self.share.ordered(missing), at_once):
            done |= saved.digests(among=batch)
            if not (keys := [key for key in batch if key not in done]):
                continue
            outcomes = dict(zip(keys, work([items[key] for key in keys]), strict=True))
            new = {key: result for key, result in outcomes.items() if isinstance(result, bytes)}
            self.failures |= {key: str(outcomes[key]) for key in keys if key not in new}
            if new:
                saved.add(new)
            done.update(new)
            self.added += len(new)
            if time.monotonic() > deadline:
                break
        return done

    def in_order(self, name: str, keys: list[bytes]) -> Sequence[bytes]:
        """Results that are ready, read a block at a time: all at once, they outweigh the matrix."""
        return _InBlocks(self._vectors(name), keys)

    def _vectors(self, name: str) -> "Vectors | _InMemory":
        if name not in self._by_name:
            is_connected = self.store.projects.find(self.project_id) is not None
            saved = self.store.vectors(self.project_id, name)
            self._by_name[name] = saved if is_connected else _InMemory()
        return self._by_name[name]


class _InMemory:
    """For a project that is exported without being connected, and so has no place in the store."""

    def __init__(self) -> None:
        self._results: dict[bytes, bytes] = {}

    def digests(self, among: Sequence[bytes] = ()) -> set[bytes]:
        return self._results.keys() & among if among else set(self._results)

    def of(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        return {key: self._results[key] for key in keys}

    def add(self, results: Mapping[bytes, bytes]) -> None:
        self._results |= results

    def delete(self, keys: Sequence[bytes]) -> None:
        for key in keys:
            del self._results[key]


class _InBlocks(Sequence[bytes]):
    def __init__(self, saved: Vectors | _InMemory, keys: list[bytes]) -> None:
        self._saved, self._keys = saved, keys
        self._block: dict[bytes, bytes] = {}

    def __len__(self) -> int:
        return len(self._keys)

    def __getitem__(self, place: Any) -> Any:
        if isinstance(place, slice):
            return [self[each] for each in range(len(self))[place]]
        key = self._keys[place]
        if key not in self._block:
            self._block = self._saved.of(self._keys[place : place + _BLOCK])
        if key not in self._block:
            raise Problem("The project's tasks changed meanwhile. Try again.")
        return self._block[key]
