"""Locks across machines: PostgreSQL's advisory locks, on one connection for each process.

The server frees them when the connection closes, or has been silent for `LEASE_SECONDS`. A process
that finds its connection gone ends at once, since another may already be doing its jobs.
"""

import logging
import os
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from filelock import Timeout
from sqlalchemy import Connection, Engine, text

from label_ranker.base.digests import digest
from label_ranker.base.locks import FOR_EVER, POLL_SECONDS
from label_ranker.errors import StorageProblem

log = logging.getLogger(__name__)
LEASE_SECONDS = 30  # By judgement: longer than a hiccup, and short enough to wait for.
_BEAT_SECONDS = 1  # How often the connection is used, to keep the lease and to notice its loss.
_ALL_HELD = """
    SELECT classid::bigint << 32 | objid::bigint
    FROM pg_locks JOIN pg_database d ON d.oid = database
    WHERE locktype = 'advisory' AND datname = current_database()
"""


class AdvisoryLocks:
    """The locks that one process holds in PostgreSQL."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine.execution_options(isolation_level="AUTOCOMMIT")
        self._connection: Connection | None = None
        self._in_turn = threading.RLock()
        # The server would grant a lock again to another thread, as it sees one session.
        self._held: set[str] = set()
        self._is_beating = False

    @contextmanager
    def hold(self, name: str, wait_seconds: float) -> Iterator[None]:
        """Hold a lock for a `with` block, or raise `Timeout`."""
        started = time.monotonic()
        while not self._take(name):
            if wait_seconds != FOR_EVER and time.monotonic() - started >= wait_seconds:
                raise Timeout(name)
            time.sleep(POLL_SECONDS)
        try:
            yield
        finally:
            with self._in_turn, suppress(StorageProblem):
                self._held.remove(name)
                self._ask("SELECT pg_advisory_unlock(:key)", key=_key(name))

    def held_by_anyone(self, names: Iterable[str]) -> list[str]:
        """List those of these locks that some process holds."""
        keys = set(self._ask(_ALL_HELD))
        return [name for name in names if _key(name) in keys]

    def _take(self, name: str) -> bool:
        with self._in_turn:
            if name in self._held:
                return False
            (is_taken,) = self._ask("SELECT pg_try_advisory_lock(:key)", key=_key(name))
            if is_taken:
                self._held.add(name)
            return bool(is_taken)

    def _ask(self, query: str, **values: int) -> list[Any]:
        with self._in_turn:
            try:
                return list(self._connected().scalars(text(query), values))
            except StorageProblem as problem:
                if self._held:
                    log.error("%s Stopping, as another process may have our locks now.", problem)
                    os._exit(1)
                if self._connection:
                    self._connection.invalidate()
                self._connection = None
                raise

    def _connected(self) -> Connection:
        if self._connection is None:
            self._connection = self._engine.connect()
            self._connection.execute(text(f"SET idle_session_timeout = '{LEASE_SECONDS}s'"))
        if not self._is_beating:
            self._is_beating = True
            threading.Thread(target=self._beat, daemon=True).start()
        return self._connection

    def _beat(self) -> None:
        while True:
            time.sleep(_BEAT_SECONDS)
            with self._in_turn, suppress(StorageProblem):
                if self._connection:
                    self._ask("SELECT 1")


def _key(name: str) -> int:
    return int.from_bytes(digest(name)[:7])
