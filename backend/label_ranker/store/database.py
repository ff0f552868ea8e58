"""Opens the database and migrates it."""

from collections.abc import Callable
from sqlite3 import Connection as SqliteConnection

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.util import CommandError
from sqlalchemy import URL, Engine, create_engine, event
from sqlalchemy.engine import ExceptionContext

from label_ranker.errors import Problem

# What to raise for an error of the driver, if the admin can do something about it.
Explain = Callable[[BaseException], Problem | None]
_FIRST_RELEASED_FORMAT = "0006"


def new_engine(url: URL, explain: Explain) -> Engine:
    """Make the engine of a database, whose errors go through `explain`."""
    is_sqlite = url.get_backend_name() == "sqlite"
    engine = create_engine(url, max_overflow=-1, hide_parameters=True, pool_pre_ping=not is_sqlite)
    if is_sqlite:
        event.listen(engine, "connect", _configure_sqlite)

    def explained(context: ExceptionContext) -> Problem | None:
        return None if context.is_pre_ping else explain(context.original_exception)

    event.listen(engine, "handle_error", explained, retval=True)
    return engine


def migrate(engine: Engine) -> None:
    """Bring the database to the current format. No other process may do so meanwhile."""
    config = Config()
    config.set_main_option("script_location", "label_ranker.store:migrations")
    with engine.begin() as connection:
        if engine.name == "sqlite":
            # Its driver would change the schema outside a transaction, and a kill could halve that.
            connection.exec_driver_sql("BEGIN")
        config.attributes["connection"] = connection
        try:
            command.upgrade(config, "head")
        except CommandError:
            found = MigrationContext.configure(connection).get_current_revision()
            if found is None:
                raise
            raise _unknown_format(found) from None


def _unknown_format(found: str) -> Problem:
    if found > _FIRST_RELEASED_FORMAT:
        return Problem(f"A newer label-ranker wrote the store (format {found}). Upgrade.")
    return Problem(
        f"The store has format {found}, which is from before the first release and cannot be "
        "upgraded. Start with an empty data folder or database: `label-ranker serve` rebuilds "
        "the store from Label Studio, which has every label."
    )


def _configure_sqlite(connection: SqliteConnection, _record: object) -> None:
    connection.execute("PRAGMA busy_timeout = 60000")
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = NORMAL")
    connection.execute("PRAGMA foreign_keys = ON")
