"""The results that our slots should carry, to show as pre-labels."""

from collections.abc import Mapping, Sequence
from typing import Literal

from sqlalchemy import Connection, update

from label_ranker.base.batches import batches
from label_ranker.label_studio.client import Result
from label_ranker.store.repository import ProjectRepository
from label_ranker.store.tables import Prelabel, SlotRow


class Prelabels(ProjectRepository):
    """One project's pre-labels. A task with none here has an empty result."""

    table = Prelabel

    def of(self, task_ids: Sequence[int]) -> dict[int, Result]:
        """Give what these tasks' forms should start from, where that is anything."""
        query = self._select(Prelabel.task_id, Prelabel.guess, Prelabel.result)
        rows = self._rows_among(query.where(~Prelabel.is_refused), Prelabel.task_id, task_ids)
        return {task_id: guess or result for task_id, guess, result in rows}

    def save(self, results: Mapping[int, Result]) -> None:
        """Keep what these tasks' forms start from where our model has no answer."""
        self._save("result", results)

    def save_guesses(self, guesses: Mapping[int, Result]) -> None:
        """Keep our model's answers. An empty one takes the earlier answer away."""
        self._save("guess", guesses)

    def forget_guesses(self) -> None:
        """Take all of our model's answers away."""
        self.save_guesses({i: [] for i in self._values(self._select(Prelabel.task_id))})

    def refuse(self, task_ids: Sequence[int]) -> None:
        """Note that Label Studio does not take these. They stay, so as not to be sent anew."""
        refused = (Prelabel.task_id.in_(some) for some in batches(task_ids))
        self._write(*(self._update(each, is_refused=True) for each in refused))

    def _save(self, column: Literal["result", "guess"], results: Mapping[int, Result]) -> None:
        """Keep those that differ, and have their slots written again."""
        old = self._stored(list(results))
        changed = [task_id for task_id, new in results.items() if new != old[task_id][column]]
        slots = update(SlotRow).filter_by(project_id=self._project_id).values(has_new_result=True)
        for some in batches(changed):
            with self._writing() as db:
                # Writing first takes the lock, so the other job cannot change the other column.
                db.execute(slots.where(SlotRow.task_id.in_(some)))
                old = self._stored(some, db)
                db.execute(self._delete(Prelabel.task_id.in_(some)))
                rows = ({"task_id": i, **old[i], column: results[i]} for i in some)
                self._insert(db, Prelabel, (row for row in rows if row["result"] or row["guess"]))

    def _stored(
        self, task_ids: Sequence[int], db: Connection | None = None
    ) -> dict[int, dict[str, Result]]:
        query = self._select(Prelabel.task_id, Prelabel.result, Prelabel.guess)
        rows = self._rows_among(query, Prelabel.task_id, task_ids, db)
        found = {task_id: {"result": result, "guess": guess} for task_id, result, guess in rows}
        return {task_id: found.get(task_id, {"result": [], "guess": []}) for task_id in task_ids}
