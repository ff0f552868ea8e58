"""What the processes of one backend share: a folder on one machine, or servers on several."""

from contextlib import AbstractContextManager
from typing import Any, Protocol

from label_ranker.base.locks import FOR_EVER
from label_ranker.store import Store

# A worker that has not marked itself alive for this long is taken to be dead or frozen.
SILENCE_SECONDS = 20


class Shared(Protocol):
    def open_store(self) -> Store: ...

    def open_queue(self, name: str) -> Any:
        """A Huey. Use it within `explaining_errors`."""

    def explaining_errors(self) -> AbstractContextManager[None]:
        """Turns a failure of the storage into a `StorageProblem`."""

    def lock(self, name: str, wait_seconds: float = FOR_EVER) -> AbstractContextManager[object]: ...

    def secret(self, name: str) -> str:
        """Generated on first use."""

    def take_worker_number(self) -> AbstractContextManager[int]: ...

    def workers(self) -> list[int]:
        """The numbers of those that take jobs, in order. Never empty, so that a job can wait."""

    def hosting(self, address: str | None, *, has_worker: bool) -> AbstractContextManager[None]:
        """Held by a command that runs a web server at `address`, a worker, or both."""

    def is_sound(self) -> bool:
        """Asked often while hosting. If not, the processes must end and hosting begin anew."""

    def serving_address(self) -> str:
        """Where a web server listens. Raises a `Problem` unless the backend is running."""

    def mark_worker_alive(self) -> None:
        """Called by each worker every second, and once by its host to cover its start."""

    def worker_is_alive(self) -> bool:
        """Whether any worker has been marked alive in the last `SILENCE_SECONDS`."""
