"""What we remember of Label Studio's projects. All of it can be rebuilt from Label Studio."""

import secrets
from functools import partial

from sqlalchemy import URL
from sqlalchemy.orm import Session

from label_ranker.features.cache import Cache
from label_ranker.labelling.snapshot import LabelSnapshot
from label_ranker.store.database import Explain, migrate, new_engine
from label_ranker.store.journal import Journal
from label_ranker.store.leftovers import Leftovers
from label_ranker.store.prelabels import Prelabels
from label_ranker.store.projects import Projects
from label_ranker.store.reviews import Reviews
from label_ranker.store.slots import Slots
from label_ranker.store.tables import Project, Secret
from label_ranker.store.tasks import Tasks
from label_ranker.store.vectors import Vectors


class Store:
    """One database, brought up to the current format when opened."""

    def __init__(self, url: URL, explain: Explain = lambda _: None) -> None:
        self._engine = new_engine(url, explain)
        self.projects = Projects(self._engine)
        self.leftovers = Leftovers(self._engine)
        try:
            migrate(self._engine)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._engine.dispose()

    def secret(self, name: str) -> str:
        """Generated on first use, for machines that share no folder."""
        with Session(self._engine) as session, session.begin():
            found = session.get(Secret, name) or Secret(name=name, value=secrets.token_hex(24))
            session.add(found)
            return found.value

    def tasks(self, project_id: int) -> Tasks:
        return Tasks(self._engine, project_id)

    def slots(self, project_id: int) -> Slots:
        return Slots(self._engine, project_id)

    def journal(self, project_id: int) -> Journal:
        return Journal(self._engine, project_id)

    def prelabels(self, project_id: int) -> Prelabels:
        return Prelabels(self._engine, project_id)

    def reviews(self, project_id: int) -> Reviews:
        return Reviews(self._engine, project_id)

    def vectors(self, project_id: int, encoder: str) -> Vectors:
        return Vectors(self._engine, project_id, encoder)

    def snapshot(self, project: Project) -> LabelSnapshot:
        """Read what people have done in a project so far."""
        tasks, opinions = self.tasks(project.id), self.reviews(project.id).opinions
        return LabelSnapshot(
            project.config, tasks.answers(), tasks.closed_ids(), tasks.scores, opinions
        )

    def cache(self, project_id: int) -> Cache:
        """Open the cache of a project's encoded data: in memory, if it is not connected."""
        return (
            Cache(partial(self.vectors, project_id)) if self.projects.find(project_id) else Cache()
        )
