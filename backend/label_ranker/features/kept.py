"""Does slow work on each text or file once, a slice at a time."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple, Protocol, TypeVar

from label_ranker.media.fetching import Unreadable
from label_ranker.store import Store
from label_ranker.store.database import batches

Item = TypeVar("Item")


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

    def results(
        self,
        name: str,
        items: Mapping[bytes, Item],
        work: Callable[[list[Item]], Sequence[bytes | Unreadable]],
        at_once: int,
    ) -> Mapping[bytes, bytes]:
        """Those that are ready in time. One batch is done in any case."""
        saved = self.store.vectors(self.project_id, name)
        done = saved.digests()
        if self.prunes:
            saved.delete([key for key in done if key not in items])
        missing = [key for key in items if key not in done and key not in self.failures]
        own: dict[bytes, bytes] = {}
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
            own |= {} if self.prunes else new  # The worker may not know their tasks yet.
            if time.monotonic() > deadline:
                break
        return _ReadOnDemand(done, lambda: saved.all() | own)


class _ReadOnDemand(Mapping[bytes, bytes]):
    """Most slices only ask which results there are."""

    def __init__(self, keys: set[bytes], read: Callable[[], dict[bytes, bytes]]) -> None:
        self._keys, self._read = keys, cache(read)

    def __contains__(self, key: object) -> bool:
        return key in self._keys

    def __getitem__(self, key: bytes) -> bytes:
        return self._read()[key]

    def __iter__(self) -> Iterator[bytes]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)
