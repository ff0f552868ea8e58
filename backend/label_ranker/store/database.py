"""Opens the database and migrates it."""

from collections.abc import Iterator, Sequence
from sqlite3 import Connection
from typing import TypeVar

from alembic import command
from alembic.config import Config
from sqlalchemy import URL, Engine, create_engine, event

Item = TypeVar("Item")


def open_database(url: URL) -> Engine:
    """The caller must keep other processes from opening it at the same moment."""
    engine = create_engine(url, connect_args={"timeout": 60}, max_overflow=-1, hide_parameters=True)
    event.listen(engine, "connect", _configure_sqlite)
    config = Config()
    config.set_main_option("script_location", "label_ranker.store:migrations")
    with engine.begin() as connection:
        # The driver would run schema changes outside a transaction, and a kill could halve one.
        connection.exec_driver_sql("BEGIN")
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
    return engine


def batches(items: Sequence[Item], size: int = 5_000) -> Iterator[Sequence[Item]]:
    """Slices that stay below a statement's limit on parameters."""
    return (items[start : start + size] for start in range(0, len(items), size))


def _configure_sqlite(connection: Connection, _record: object) -> None:
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = NORMAL")
    connection.execute("PRAGMA foreign_keys = ON")
