"""Does the slow work on each text or file only once, and can stop after a given time."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple, Protocol

from label_ranker.base.batches import batches
from label_ranker.base.progress import Progress
from label_ranker.errors import Problem
from label_ranker.media.failures import Unreadable

_READ_AT_ONCE = 5_000  # Results in one query: a few megabytes of vectors.


class Storage(Protocol):
    """Where one encoder's results are kept, each under the digest of its item."""

    def digests(self, among: Sequence[bytes] | None = None) -> set[bytes]:
        """List the digests that have a result."""

    def of(self, digests: Sequence[bytes], /) -> dict[bytes, bytes]:
        """Read these results."""

    def add(self, results: Mapping[bytes, bytes], /) -> None:
        """Keep these results."""

    def delete(self, digests: Sequence[bytes], /) -> None:
        """Forget these results."""


class _InMemory(dict[bytes, bytes]):
    """A `Storage` that lasts only as long as its cache."""

    def digests(self, among: Sequence[bytes] | None = None) -> set[bytes]:
        return set(self) if among is None else self.keys() & among

    def of(self, digests: Sequence[bytes]) -> dict[bytes, bytes]:
        return {key: self[key] for key in digests}

    def add(self, results: Mapping[bytes, bytes]) -> None:
        self.update(results)

    def delete(self, digests: Sequence[bytes]) -> None:
        for key in digests:
            del self[key]


class Share(NamedTuple):
    """One worker's part of the work, so that several rarely encode the same item."""

    part: int = 0
    of: int = 1

    def ordered(self, keys: list[bytes]) -> list[bytes]:
        """Put this worker's own keys first, and then the others' from their far end."""
        own = [key for key in keys if key[0] % self.of == self.part]
        return own + [key for key in reversed(keys) if key[0] % self.of != self.part]


@dataclass
class Cache:
    """The encoded texts and files of one pool of tasks: in memory, or in a given storage."""

    open_storage: Callable[[str], Storage] | None = None  # In memory, if None.
    seconds: float = math.inf  # The time for each kind of work.
    # Why an item has no result. That is never stored, so that it gets another try.
    failures: dict[bytes, str] = field(default_factory=dict)
    share: Share = field(default_factory=Share)
    # Whether to delete results that no task needs. Only one who sees every task may.
    prunes: bool = False
    show: Progress = lambda *_: None
    added: int = 0

    def __post_init__(self) -> None:
        self.storage = cache(self.open_storage or (lambda _: _InMemory()))  # By the work's name.

    @property
    def is_for_one_run(self) -> bool:
        """Whether all work is done in one go, and no later run can read the results."""
        return self.open_storage is None and self.seconds == math.inf

    def fill[Item](
        self,
        name: str,
        items: Mapping[bytes, Item],
        work: Callable[[list[Item]], Sequence[bytes | Unreadable]],
        at_once: int,
    ) -> set[bytes]:
        """Work on the items that have no result, for one batch at least. Give the ready keys."""
        storage = self.storage(name)
        done = storage.digests()
        if self.prunes:
            storage.delete([key for key in done if key not in items])
        missing = [key for key in items if key not in done and key not in self.failures]
        deadline = time.monotonic() + self.seconds
        for batch in batches(self.share.ordered(missing), at_once):
            self.show(len(done), len(items))
            done |= storage.digests(among=batch)
            if not (keys := [key for key in batch if key not in done]):
                continue
            outcomes = dict(zip(keys, work([items[key] for key in keys]), strict=True))
            new = {key: result for key, result in outcomes.items() if isinstance(result, bytes)}
            self.failures |= {key: str(outcomes[key]) for key in keys if key not in new}
            if new:
                storage.add(new)
            done.update(new)
            self.added += len(new)
            if time.monotonic() > deadline:
                break
        return done

    def in_order(self, name: str, keys: list[bytes]) -> Sequence[bytes]:
        """Give ready results, read a block at a time: all at once, they outweigh the matrix."""
        return _InBlocks(self.storage(name), keys)


class _InBlocks(Sequence[bytes]):
    """The results for a list of keys, of which only one block is in memory at a time."""

    def __init__(self, storage: Storage, keys: list[bytes]) -> None:
        self._storage, self._keys = storage, keys
        self._block: dict[bytes, bytes] = {}

    def __len__(self) -> int:
        return len(self._keys)

    def __getitem__(self, place: Any) -> Any:
        if isinstance(place, slice):
            return [self[each] for each in range(len(self))[place]]
        key = self._keys[place]
        if key not in self._block:
            self._block = self._storage.of(self._keys[place : place + _READ_AT_ONCE])
        if key not in self._block:
            raise Problem("The project's tasks changed meanwhile. Try again.")
        return self._block[key]
