"""What the processes of one backend share: a folder on one machine, or servers on several."""

from contextlib import AbstractContextManager
from typing import Any, Protocol

from label_ranker.base.locks import FOR_EVER
from label_ranker.store import Store

# A worker that has not marked itself alive for this long is taken to be dead or frozen.
SILENCE_SECONDS = 20  # Twenty missed marks, so that a busy machine raises no alarm; by judgement.


class Shared(Protocol):
    """The store, queues, locks and secrets that all processes of one backend see."""

    def open_store(self) -> Store:
        """Open the store, migrating it if need be."""

    def open_queue(self, name: str) -> Any:
        """Open the Huey with this name. Use it within `explaining_errors`."""

    def explaining_errors(self) -> AbstractContextManager[None]:
        """Turn a failure of the storage into a `StorageProblem`."""

    def lock(self, name: str, wait_seconds: float = FOR_EVER) -> AbstractContextManager[object]:
        """Hold the lock with this name, or raise `Timeout`. It is freed if its holder dies."""

    def secret(self, name: str) -> str:
        """Give the secret with this name, which is generated on first use."""

    def take_worker_number(self) -> AbstractContextManager[int]:
        """Hold a number that no other running worker has."""

    def workers(self) -> list[int]:
        """List the running workers' numbers in order. Never empty, so that a job can wait."""

    def hosting(self, address: str | None, *, has_worker: bool) -> AbstractContextManager[None]:
        """Make known that this command runs a web server at `address`, a worker, or both."""

    def is_sound(self) -> bool:
        """Tell whether the storage is whole. If not, the processes must be started anew."""

    def serving_address(self) -> str:
        """Give a web server's address, or raise a `Problem` if the backend is not running."""

    def mark_worker_alive(self) -> None:
        """Give a sign of life. Each worker does so every second, and its host at the start."""

    def worker_is_alive(self) -> bool:
        """Tell whether any worker has given a sign of life in the last `SILENCE_SECONDS`."""
