"""Encoded texts and files, kept so that each is encoded once."""

from collections.abc import Mapping, Sequence

from sqlalchemy import Engine
from sqlalchemy.dialects import postgresql, sqlite

from label_ranker.base.batches import batches
from label_ranker.store.repository import ProjectRepository
from label_ranker.store.tables import Vector


class Vectors(ProjectRepository):
    """What one encoder made of one project's data, by the digest of the data."""

    table = Vector

    def __init__(self, engine: Engine, project_id: int, encoder: str) -> None:
        super().__init__(engine, project_id)
        self._key = {"project_id": project_id, "encoder": encoder}
        self._in_scope &= Vector.encoder == encoder

    def digests(self, among: Sequence[bytes] | None = None) -> set[bytes]:
        """Give the digests that have a vector: all of them, or those `among` some."""
        query = self._select(Vector.text_digest)
        query = query if among is None else query.where(Vector.text_digest.in_(among))
        return set(self._values(query))

    def of(self, text_digests: Sequence[bytes]) -> dict[bytes, bytes]:
        """Give the vectors of those digests that have one."""
        query = self._select(Vector.text_digest, Vector.content)
        return dict(self._rows_among(query, Vector.text_digest, text_digests))

    def add(self, vectors: Mapping[bytes, bytes]) -> None:
        """Save vectors, except those that another worker has added meanwhile."""
        rows = [{"text_digest": key, "content": row, **self._key} for key, row in vectors.items()]
        dialect = sqlite if self._engine.name == "sqlite" else postgresql
        with self._writing() as db:
            db.execute(dialect.insert(Vector).on_conflict_do_nothing(), rows)

    def delete(self, text_digests: Sequence[bytes]) -> None:
        """Delete the vectors of these digests."""
        for batch in batches(text_digests):
            self._write(self._delete(Vector.text_digest.in_(batch)))
