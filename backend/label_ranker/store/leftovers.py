"""The predictions that disconnects have parked. They outlive their projects' records."""

from sqlalchemy import Engine, delete, select
from sqlalchemy.orm import Session

from label_ranker.store.tables import Leftover


class Leftovers:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def find(self, project_id: int) -> Leftover | None:
        with Session(self._engine) as session:
            return session.get(Leftover, project_id)

    def all(self) -> list[Leftover]:
        with Session(self._engine) as session:
            return list(session.scalars(select(Leftover).order_by(Leftover.project_id)))

    def save(self, project_id: int, predictions: int, due_at: float) -> None:
        with Session(self._engine) as session, session.begin():
            session.merge(Leftover(project_id=project_id, predictions=predictions, due_at=due_at))

    def forget(self, project_id: int) -> None:
        with self._engine.begin() as db:
            db.execute(delete(Leftover).where(Leftover.project_id == project_id))
