"""Does slow work on each text or file once, a slice at a time."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from label_ranker.media.fetching import Unreadable
from label_ranker.store import Store

Item = TypeVar("Item")


class Keeper(Protocol):
    failures: dict[bytes, str]

    def results(
        self,
        name: str,
        items: Mapping[bytes, Item],
        work: Callable[[list[Item]], Sequence[bytes | Unreadable]],
        at_once: int,
    ) -> dict[bytes, bytes]:
        """What the `work` of this `name` makes of the items, by their keys."""


@dataclass
class Kept:
    """One project's results so far. `failures` are remembered only here, so that they get retried.

    A command that may run beside the worker does not save, as both would save the same rows.
    """

    store: Store
    project_id: int
    saves: bool = True
    seconds: float = float("inf")  # For each kind of work.
    failures: dict[bytes, str] = field(default_factory=dict)

    def results(
        self,
        name: str,
        items: Mapping[bytes, Item],
        work: Callable[[list[Item]], Sequence[bytes | Unreadable]],
        at_once: int,
    ) -> dict[bytes, bytes]:
        """Those that are ready in time. One batch is done in any case."""
        saved = self.store.vectors(self.project_id, name)
        done = saved.all()
        if self.saves:
            saved.delete([key for key in done if key not in items])
        missing = [key for key in items if key not in done and key not in self.failures]
        deadline = time.monotonic() + self.seconds
        for start in range(0, len(missing), at_once):
            keys = missing[start : start + at_once]
            outcomes = dict(zip(keys, work([items[key] for key in keys]), strict=True))
            new = {key: result for key, result in outcomes.items() if isinstance(result, bytes)}
            self.failures |= {key: str(outcomes[key]) for key in keys if key not in new}
            if new and self.saves:
                saved.add(new)
            done |= new
            if time.monotonic() > deadline:
                break
        return done
