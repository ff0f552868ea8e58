"""Locks across threads and processes, which are freed if their holder dies."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Protocol

from filelock import Timeout

FOR_EVER = -1.0
# How often a waiter tries a lock: about the gap between two jobs of a busy project.
POLL_SECONDS = 0.001


class Lock(Protocol):
    """A lock that is taken by calling it in a `with` statement."""

    def __call__(self, wait_seconds: float = FOR_EVER) -> AbstractContextManager[object]:
        """Hold the lock for the block, or raise `Timeout`."""


@contextmanager
def if_free(lock: Lock, wait_seconds: float = 0) -> Iterator[bool]:
    """Yield True while holding the lock, or False if someone else has it."""
    with ExitStack() as stack:
        try:
            stack.enter_context(lock(wait_seconds))
        except Timeout:
            yield False
        else:
            yield True
