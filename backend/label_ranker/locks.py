"""Trying a file lock without waiting for it."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import BaseFileLock, Timeout


@contextmanager
def if_free(lock: BaseFileLock, wait_seconds: float = 0) -> Iterator[bool]:
    """Yield True while holding the lock, or False if someone else has it."""
    try:
        held = lock.acquire(timeout=wait_seconds)
    except Timeout:
        yield False
    else:
        with held:
            yield True
