"""Encoded texts, kept so that each is encoded once."""

from collections.abc import Mapping, Sequence

from sqlalchemy import Engine, and_, delete, select
from sqlalchemy.dialects import postgresql, sqlite

from label_ranker.base.batches import batches
from label_ranker.store.database import writing
from label_ranker.store.tables import Vector


class Vectors:
    """What one encoder made of one project's texts, by the digest of the text."""

    def __init__(self, engine: Engine, project_id: int, encoder: str) -> None:
        self._engine, self._project_id = engine, project_id
        self._key = {"project_id": project_id, "encoder": encoder}
        self._ours = and_(Vector.project_id == project_id, Vector.encoder == encoder)

    def digests(self, among: Sequence[bytes] | None = None) -> set[bytes]:
        query = select(Vector.text_digest).where(self._ours)
        query = query if among is None else query.where(Vector.text_digest.in_(among))
        with self._engine.connect() as db:
            return set(db.scalars(query))

    def of(self, text_digests: Sequence[bytes]) -> dict[bytes, bytes]:
        query = select(Vector.text_digest, Vector.content).where(self._ours)
        with self._engine.connect() as db:
            return {
                key: content
                for some in batches(text_digests)
                for key, content in db.execute(query.where(Vector.text_digest.in_(some)))
            }

    def add(self, vectors: Mapping[bytes, bytes]) -> None:
        """Another worker may have added some of them meanwhile."""
        rows = [{"text_digest": key, "content": row, **self._key} for key, row in vectors.items()]
        dialect = sqlite if self._engine.name == "sqlite" else postgresql
        with writing(self._engine, self._project_id) as db:
            db.execute(dialect.insert(Vector).on_conflict_do_nothing(), rows)

    def delete(self, text_digests: Sequence[bytes]) -> None:
        for batch in batches(text_digests):
            with writing(self._engine, self._project_id) as db:
                db.execute(delete(Vector).where(self._ours, Vector.text_digest.in_(batch)))
