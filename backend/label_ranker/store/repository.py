"""What the classes that read and write the tables have in common."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar

import sqlalchemy as sql
from sqlalchemy import Connection, Engine, Executable, Select, select
from sqlalchemy.orm import Session

from label_ranker.base.batches import batches
from label_ranker.store.tables import Base, OfProject, Project

Query = Select[*tuple[Any, ...]]


class Repository:
    """Reads and writes a table. What it gives is a copy, which later writes leave as it is."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def _values(self, query: Query) -> list[Any]:
        """Give the first column of each row, or its object if the query selects a whole table."""
        with Session(self._engine) as session:
            return list(session.scalars(query))

    def _find[Found](self, query: Select[Found]) -> Found | None:
        return next(iter(self._values(query)), None)

    def _rows(self, query: Query) -> Sequence[Any]:
        with self._engine.connect() as db:
            return db.execute(query).all()

    def _rows_among(
        self, query: Query, column: Any, values: Sequence[Any], db: Connection | None = None
    ) -> list[Any]:
        """Give the rows whose `column` is among any number of `values`."""
        queries = (query.where(column.in_(some)) for some in batches(values))
        return [row for each in queries for row in (db.execute(each) if db else self._rows(each))]

    def _execute(self, *steps: Executable | Base) -> None:
        """Run statements, and insert or update objects, in one transaction."""
        with Session(self._engine) as session, session.begin():
            for step in steps:
                if isinstance(step, Base):
                    session.merge(step)
                else:
                    session.connection().execute(step)


class ProjectRepository(Repository):
    """Reads and writes one project's rows. Its statements are limited to those in its `table`."""

    table: ClassVar[type[OfProject]]

    def __init__(self, engine: Engine, project_id: int) -> None:
        super().__init__(engine)
        self._project_id = project_id
        self._in_scope = self.table.project_id == project_id

    def _select(self, *columns: Any) -> Query:
        return select(*columns).where(self._in_scope)

    def _update(self, *where: Any, **values: Any) -> sql.Update:
        return sql.update(self.table).where(self._in_scope, *where).values(**values)

    def _delete(self, *where: Any) -> sql.Delete:
        return sql.delete(self.table).where(self._in_scope, *where)

    def _insert(self, db: Connection, table: Any, rows: Iterable[dict[str, Any]]) -> None:
        if listed := [row | {"project_id": self._project_id} for row in rows]:
            db.execute(sql.insert(table), listed)

    @contextmanager
    def _writing(self) -> Iterator[Connection]:
        """Open a transaction in its turn among the project's, so that no two can deadlock."""
        with self._engine.begin() as db:
            if self._engine.name != "sqlite":  # It has one writer at a time anyway.
                project = select(Project.id).where(Project.id == self._project_id)
                db.execute(project.with_for_update(key_share=True))
            yield db

    def _write(self, *statements: Executable) -> None:
        with self._writing() as db:
            for statement in statements:
                db.execute(statement)
