"""Several machines: the store, locks and secrets in PostgreSQL, and the queues in Redis."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cached_property, partial

import psycopg
import redis
from huey import RedisHuey
from huey.serializer import JSONSerializer
from sqlalchemy import make_url

from label_ranker.base.locks import FOR_EVER, if_free
from label_ranker.errors import Problem, StorageProblem
from label_ranker.runtime.sharing import SILENCE_SECONDS
from label_ranker.runtime.sharing.advisory import LEASE_SECONDS, AdvisoryLocks
from label_ranker.store import Store
from label_ranker.store.database import new_engine

_WORKER_LOCKS = {f"worker-{number}": number for number in range(64)}  # Ample, by judgement.
_ADDRESS, _HAS_WORKER = "label-ranker:address", "label-ranker:has-worker"
_HEARTBEAT = "label-ranker:heartbeat"
_PRESENCE_SECONDS = 10  # A host's entry in Redis outlasts nine missed renewals; by judgement.
_CONNECTION = {
    "connect_timeout": "10",
    # Well within the lease: a process that is cut off must end before its locks are given away.
    "tcp_user_timeout": "10000",
    "keepalives_idle": "5",
    # A frozen process must not keep a project's rows locked.
    "options": f"-c idle_in_transaction_session_timeout={LEASE_SECONDS}s",
}


class Servers:
    """The `Shared` of several machines."""

    def __init__(self, database_url: str, redis_url: str) -> None:
        url = make_url(database_url).set(drivername="postgresql+psycopg")
        self._url = url.set(query=_CONNECTION | dict(url.query))
        self._locks = AdvisoryLocks(new_engine(self._url, _database_problem))
        self._redis = redis.Redis.from_url(redis_url, socket_connect_timeout=5, socket_timeout=10)
        self._presence: dict[str, str] = {}
        self._announced_at = 0.0

    def open_store(self) -> Store:
        """Give the store in PostgreSQL, which a process opens once."""
        return self._store

    def open_queue(self, name: str) -> RedisHuey:
        """Open a queue in Redis."""
        # Not pickle, with which anyone who can write to Redis could run code here.
        return RedisHuey(
            f"label_ranker_{name}",
            results=False,
            serializer=JSONSerializer(),
            connection_pool=self._redis.connection_pool,
        )

    @contextmanager
    def explaining_errors(self) -> Iterator[None]:
        """Turn a failure of Redis into a `StorageProblem`."""
        try:
            yield
        except redis.RedisError as error:
            raise StorageProblem(
                f"Cannot use Redis ({type(error).__name__}). Check that it is running and that "
                "LABEL_RANKER_REDIS_URL has its address and password."
            ) from None

    def lock(self, name: str, wait_seconds: float = FOR_EVER) -> AbstractContextManager[None]:
        """Hold an advisory lock in PostgreSQL."""
        return self._locks.hold(name, wait_seconds)

    def secret(self, name: str) -> str:
        """Read a secret from the store, or save a new one there."""
        with self.lock("secrets"):
            return self._store.secret(name)

    @contextmanager
    def take_worker_number(self) -> Iterator[int]:
        """Hold the lock of the lowest free number."""
        for name, number in _WORKER_LOCKS.items():
            with if_free(partial(self.lock, name)) as is_free:
                if is_free:
                    yield number
                    return
        raise Problem(f"{len(_WORKER_LOCKS)} workers are running, which is the limit.")

    def workers(self) -> list[int]:
        """List the numbers whose locks are held."""
        return [_WORKER_LOCKS[name] for name in self._locks.held_by_anyone(_WORKER_LOCKS)] or [0]

    @contextmanager
    def hosting(self, address: str | None, *, has_worker: bool) -> Iterator[None]:
        """Announce in Redis what this command runs."""
        self._presence = {_ADDRESS: address} if address else {}
        self._presence |= {_HAS_WORKER: "yes"} if has_worker else {}
        self.open_store()
        self._announce()
        if has_worker:
            self.mark_worker_alive()
        yield

    def is_sound(self) -> bool:
        """Renew the announcement. It is always sound: the processes wait out an outage."""
        if time.monotonic() - self._announced_at > _PRESENCE_SECONDS / 10:
            with suppress(StorageProblem):
                self._announce()
        return True

    def serving_address(self) -> str:
        """Give the announced address, if a worker has been announced too."""
        with self.explaining_errors():
            address, has_worker = map(self._redis.get, (_ADDRESS, _HAS_WORKER))
        if isinstance(address, bytes) and has_worker:
            return address.decode()
        missing, command = ("worker", "worker") if address else ("web server", "serve")
        raise Problem(
            f"No {missing} is running. Start `label-ranker {command}` with the same "
            "LABEL_RANKER_DATABASE_URL and LABEL_RANKER_REDIS_URL."
        )

    def mark_worker_alive(self) -> None:
        """Renew the heartbeat key, which expires by itself."""
        with self.explaining_errors():
            self._redis.set(_HEARTBEAT, "yes", ex=SILENCE_SECONDS)

    def worker_is_alive(self) -> bool:
        """Tell whether the heartbeat key is there."""
        with self.explaining_errors():
            return bool(self._redis.exists(_HEARTBEAT))

    @cached_property
    def _store(self) -> Store:
        with self.lock("migrations"):
            return Store(self._url, _database_problem)

    def _announce(self) -> None:
        self._announced_at = time.monotonic()
        with self.explaining_errors():
            for key, value in self._presence.items():
                self._redis.set(key, value, ex=_PRESENCE_SECONDS)


def _database_problem(error: BaseException) -> StorageProblem | None:
    errors = psycopg.errors
    if not isinstance(
        error,
        psycopg.OperationalError
        | errors.IdleInTransactionSessionTimeout
        | errors.InsufficientPrivilege
        | errors.ReadOnlySqlTransaction
        | errors.UndefinedObject,
    ):
        return None
    # The driver's text names the host and the user, but never the password.
    reason = str(error).splitlines()[0].rpartition("failed: ")[2]
    return StorageProblem(
        f"Cannot use PostgreSQL ({reason}). Check that it is running, in version 14 or later, and "
        "that LABEL_RANKER_DATABASE_URL names a database that this user owns."
    )
