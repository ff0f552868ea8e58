"""The results that our predictions should carry, to show as pre-labels."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, Engine, delete, insert, select, update

from label_ranker.base.batches import batches
from label_ranker.label_studio.client import Result
from label_ranker.store.database import writing
from label_ranker.store.tables import Prelabel, SlotRow


class _Stored(NamedTuple):
    result: Result
    guess: Result
    is_refused: bool = False

    @property
    def shown(self) -> Result:
        return self.guess or self.result


_NOTHING = _Stored([], [])


class Prelabels:
    """A task with none here has an empty result."""

    def __init__(self, engine: Engine, project_id: int) -> None:
        self._engine = engine
        self._project_id = project_id
        self._ours = Prelabel.project_id == project_id

    def of(self, task_ids: Sequence[int]) -> dict[int, Result]:
        with self._engine.connect() as db:
            stored = self._stored(db, task_ids)
        return {task_id: each.shown for task_id, each in stored.items() if not each.is_refused}

    def save(self, results: Mapping[int, Result]) -> None:
        """Keep what these tasks' forms start from where our model has no answer."""
        self._save("result", results)

    def save_guesses(self, guesses: Mapping[int, Result]) -> None:
        """Keep our model's answers. An empty one takes the earlier answer away."""
        self._save("guess", guesses)

    def forget_guesses(self) -> None:
        with self._engine.connect() as db:
            task_ids = db.scalars(select(Prelabel.task_id).where(self._ours)).all()
        self.save_guesses({task_id: [] for task_id in task_ids})

    def refuse(self, task_ids: Sequence[int]) -> None:
        """Label Studio does not take these. They are kept, so as not to be saved and sent anew."""
        with writing(self._engine, self._project_id) as db:
            for some in batches(task_ids):
                refused = update(Prelabel).where(self._ours, Prelabel.task_id.in_(some))
                db.execute(refused.values(is_refused=True))

    def _save(self, column: str, results: Mapping[int, Result]) -> None:
        """Keep those that differ, and have their rows written again."""
        with self._engine.connect() as db:
            old = self._stored(db, list(results))
        changed = [i for i, new in results.items() if new != getattr(old.get(i, _NOTHING), column)]
        for some in batches(changed):
            slots = update(SlotRow).where(
                SlotRow.project_id == self._project_id, SlotRow.task_id.in_(some)
            )
            with writing(self._engine, self._project_id) as db:
                # Writing first takes the lock, so the other job cannot change the other column.
                db.execute(slots.values(has_new_result=True))
                old = self._stored(db, some)
                db.execute(delete(Prelabel).where(self._ours, Prelabel.task_id.in_(some)))
                rows = [
                    old.get(task_id, _NOTHING)._asdict()
                    | {"project_id": self._project_id, "task_id": task_id, "is_refused": False}
                    | {column: results[task_id]}
                    for task_id in some
                ]
                if rows := [row for row in rows if row["result"] or row["guess"]]:
                    db.execute(insert(Prelabel), rows)

    def _stored(self, db: Connection, task_ids: Sequence[int]) -> dict[int, _Stored]:
        columns = select(Prelabel.task_id, Prelabel.result, Prelabel.guess, Prelabel.is_refused)
        return {
            task_id: _Stored._make(rest)
            for some in batches(task_ids)
            for task_id, *rest in db.execute(columns.where(self._ours, Prelabel.task_id.in_(some)))
        }
