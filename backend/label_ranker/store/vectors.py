"""Encoded texts, kept so that each is encoded once."""

from collections.abc import Mapping, Sequence

from sqlalchemy import Engine, and_, delete, insert, select

from label_ranker.store.database import batches
from label_ranker.store.tables import Vector


class Vectors:
    """What one encoder made of one project's texts, by the digest of the text."""

    def __init__(self, engine: Engine, project_id: int, encoder: str) -> None:
        self._engine = engine
        self._key = {"project_id": project_id, "encoder": encoder}
        self._ours = and_(Vector.project_id == project_id, Vector.encoder == encoder)

    def all(self) -> dict[bytes, bytes]:
        with self._engine.connect() as db:
            rows = db.execute(select(Vector.text_digest, Vector.content).where(self._ours))
            return dict(rows.all())

    def add(self, vectors: Mapping[bytes, bytes]) -> None:
        rows = [{"text_digest": key, "content": row, **self._key} for key, row in vectors.items()]
        with self._engine.begin() as db:
            db.execute(insert(Vector), rows)

    def delete(self, text_digests: Sequence[bytes]) -> None:
        for batch in batches(text_digests):
            with self._engine.begin() as db:
                db.execute(delete(Vector).where(self._ours, Vector.text_digest.in_(batch)))
