"""One machine: SQLite, file locks and secrets, all in the data folder."""

import logging
import re
import secrets
import sqlite3
import time
import weakref
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from huey import SqliteHuey
from sqlalchemy import URL

from label_ranker.base.locks import FOR_EVER, POLL_SECONDS
from label_ranker.errors import Problem, StorageProblem
from label_ranker.runtime.sharing import SILENCE_SECONDS
from label_ranker.store import Store

log = logging.getLogger(__name__)
_STORE, _JOBS, _ADDRESS = "store.db", "jobs.db", "address"
_HEARTBEAT = "heartbeat"
# Left by whichever process meets the damage. Only `serve` can replace files that others have open.
_DAMAGED = "{}.is-damaged"
_DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}
_UNWRITABLE = {
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
}
_SECRET = re.compile(rb"[!-~]+")


def private_folder(path: Path) -> Path:
    """Create a folder that only this user can open, unless it exists, and return its path."""
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise Problem(
            f"Cannot use {path} as the data folder ({error.strerror}). "
            "Set LABEL_RANKER_DATA_DIR to a folder that you may write to."
        ) from None
    return path


class DataFolder:
    """The `Shared` of one machine."""

    def __init__(self, path: Path) -> None:
        self._path = private_folder(path)
        self._secrets: dict[str, str] = {}
        self._hosted_files: list[int] | None = None

    def open_store(self) -> Store:
        """Open the store's SQLite file."""
        with self.lock("migrations"):
            url = URL.create("sqlite", database=str(self._private_file(_STORE)))
            return Store(url, lambda error: self._problem(error, _STORE))

    def open_queue(self, name: str) -> SqliteHuey:
        """Open a queue in the jobs' SQLite file."""
        path = str(self._private_file(_JOBS))
        queue = SqliteHuey(name, filename=path, results=False, fsync=False, timeout=30)
        weakref.finalize(queue, queue.storage.close)
        return queue

    @contextmanager
    def explaining_errors(self) -> Iterator[None]:
        """Turn a damaged file or an unwritable folder into a `StorageProblem`."""
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise self._problem(error, _JOBS) or error from None

    def lock(self, name: str, wait_seconds: float = FOR_EVER) -> AbstractContextManager[object]:
        """Take a file lock."""
        with self.explaining_errors():
            lock = FileLock(private_folder(self._path) / "locks" / name)
            return lock.acquire(wait_seconds, POLL_SECONDS)

    def secret(self, name: str) -> str:
        """Read a secret from its file, or write a new one there."""
        with self.lock("secrets"), self.explaining_errors():
            path = self._private_file(name)
            if not _SECRET.fullmatch(path.read_bytes().strip()):
                # If the folder was lost under us, the logins that people have go on working.
                path.write_text(self._secrets.get(name) or secrets.token_hex(24))
            self._secrets[name] = path.read_text().strip()
        return self._secrets[name]

    def take_worker_number(self) -> AbstractContextManager[int]:
        """Hold the number 0, as one machine has one worker."""
        return nullcontext(0)

    def workers(self) -> list[int]:
        """List the only worker."""
        return [0]

    @contextmanager
    def hosting(self, address: str | None, *, has_worker: bool) -> Iterator[None]:
        """Claim the folder for this server, and replace any damaged database in it."""
        if not (address and has_worker):
            raise Problem(
                "To run web servers and workers apart, set LABEL_RANKER_DATABASE_URL and "
                "LABEL_RANKER_REDIS_URL. On one machine, `label-ranker serve` runs both."
            )
        try:
            held = self.lock("serve", wait_seconds=1)
        except Timeout:
            raise Problem(
                f"Another label-ranker is already serving from {self._path}. "
                "Stop it, or set LABEL_RANKER_DATA_DIR to another folder."
            ) from None
        with held:
            with self.explaining_errors():
                # Once to meet any damage, and once to replace what is damaged.
                with suppress(StorageProblem):
                    self._try_databases()
                self._try_databases()
                self._private_file(_ADDRESS).write_text(address)
                self._hosted_files = self._file_numbers()
            self.mark_worker_alive()
            yield

    def is_sound(self) -> bool:
        """Tell whether the files have been neither deleted nor found damaged."""
        if self._file_numbers() != self._hosted_files:
            log.warning("Files in %s were deleted. Rebuilding them from Label Studio.", self._path)
            return False
        return not any((self._path / _DAMAGED.format(name)).exists() for name in (_STORE, _JOBS))

    def serving_address(self) -> str:
        """Give the address that the server which holds the folder wrote down."""
        try:
            with self.lock("serve", wait_seconds=0):
                raise Problem(
                    f"No backend is running on the data folder {self._path}. Start "
                    "`label-ranker serve` first, with the same LABEL_RANKER_DATA_DIR."
                )
        except Timeout:
            return self._private_file(_ADDRESS).read_text()

    def mark_worker_alive(self) -> None:
        """Touch the heartbeat file."""
        with self.explaining_errors():
            self._private_file(_HEARTBEAT).touch()

    def worker_is_alive(self) -> bool:
        """Tell whether the heartbeat file was touched lately."""
        with self.explaining_errors():
            return time.time() - self._private_file(_HEARTBEAT).stat().st_mtime < SILENCE_SECONDS

    def _try_databases(self) -> None:
        for name in (_STORE, _JOBS):
            self._clear_if_lost(name)
        try:
            self.open_store().close()
        finally:
            with self.explaining_errors():
                self.open_queue("trial")

    def _clear_if_lost(self, name: str) -> None:
        path, mark = self._path / name, self._path / _DAMAGED.format(name)
        if mark.exists() and path.exists():
            copy = path.replace(self._path / f"damaged-{name}")
            log.warning("%s is damaged. Rebuilding it from Label Studio; it is now %s.", path, copy)
        if not path.exists():
            # A journal of the old file would be played into the new one.
            for leftover in (f"{name}-wal", f"{name}-shm", mark.name):
                (self._path / leftover).unlink(missing_ok=True)

    def _file_numbers(self) -> list[int] | None:
        with suppress(OSError):
            return [(self._path / name).stat().st_ino for name in (_STORE, _JOBS, _ADDRESS)]
        return None

    def _problem(self, error: BaseException, name: str) -> StorageProblem | None:
        kind = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if kind in _DAMAGE:
            with suppress(OSError):
                (self._path / _DAMAGED.format(name)).touch()
            return StorageProblem(
                f"The data folder's {name} is damaged. `label-ranker serve` sets it aside and "
                "rebuilds it from Label Studio, which has every label."
            )
        # The lock's Timeout is an OSError too, but has no number.
        if kind in _UNWRITABLE or getattr(error, "errno", None):
            return StorageProblem(
                f"Cannot write to the data folder ({getattr(error, 'strerror', error)}). Check "
                "that its disk is not full and that this user may write to it. No label is lost."
            )
        return None

    def _private_file(self, name: str) -> Path:
        path = self._path / name
        # Closing any handle on an open SQLite file would drop this process's locks on it.
        if not path.exists():
            path.touch(mode=0o600)
        elif path.stat().st_mode & 0o077:
            path.chmod(0o600)
        return path
