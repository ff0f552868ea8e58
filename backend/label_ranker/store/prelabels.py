"""The results that our predictions should carry, to show as pre-labels."""

from collections.abc import Mapping, Sequence

from sqlalchemy import Engine, delete, insert, select, update

from label_ranker.label_studio.client import Result
from label_ranker.store.database import batches, writing
from label_ranker.store.tables import Prelabel, Slot


class Prelabels:
    """A task with none here has an empty result."""

    def __init__(self, engine: Engine, project_id: int) -> None:
        self._engine = engine
        self._project_id = project_id
        self._ours = Prelabel.project_id == project_id

    def of(self, task_ids: Sequence[int], *, even_refused: bool = False) -> dict[int, Result]:
        query = select(Prelabel.task_id, Prelabel.result).where(self._ours)
        query = query if even_refused else query.where(~Prelabel.is_refused)
        with self._engine.connect() as db:
            return {
                task_id: result
                for some in batches(task_ids)
                for task_id, result in db.execute(query.where(Prelabel.task_id.in_(some)))
            }

    def save(self, results: Mapping[int, Result]) -> None:
        """Keep those that differ, and have their rows written again."""
        old = self.of(list(results), even_refused=True)
        changed = [task_id for task_id, result in results.items() if result != old.get(task_id, [])]
        for some in batches(changed):
            rows = [
                {"project_id": self._project_id, "task_id": task_id, "result": results[task_id]}
                for task_id in some
                if results[task_id]
            ]
            slots = update(Slot).where(Slot.project_id == self._project_id, Slot.task_id.in_(some))
            with writing(self._engine, self._project_id) as db:
                db.execute(delete(Prelabel).where(self._ours, Prelabel.task_id.in_(some)))
                if rows:
                    db.execute(insert(Prelabel), rows)
                db.execute(slots.values(has_new_result=True))

    def refuse(self, task_ids: Sequence[int]) -> None:
        """Label Studio does not take these. They are kept, so as not to be saved and sent anew."""
        with writing(self._engine, self._project_id) as db:
            for some in batches(task_ids):
                refused = update(Prelabel).where(self._ours, Prelabel.task_id.in_(some))
                db.execute(refused.values(is_refused=True))

    def clear(self) -> None:
        with self._engine.connect() as db:
            task_ids = db.scalars(select(Prelabel.task_id).where(self._ours)).all()
        self.save({task_id: [] for task_id in task_ids})
