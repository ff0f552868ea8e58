"""Our database. Label Studio can refill it, except for the random draws, curve and history."""

import secrets
import weakref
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
from label_ranker.store.transitions import Connection, Facts, Retrain
from label_ranker.store.vectors import Vectors


class Store:
    """One database, brought up to the current format when opened."""

    def __init__(self, url: URL, explain: Explain = lambda _: None) -> None:
        self._engine = engine = new_engine(url, explain)
        weakref.finalize(self, engine.dispose)
        self.projects = Projects(engine)
        self.leftovers = Leftovers(engine)
        # Each of these takes a project's id, as in `store.slots(7)`.
        self.connection = partial(Connection, engine)
        self.retrain = partial(Retrain, engine)
        self.facts = partial(Facts, engine)
        self.tasks = partial(Tasks, engine)
        self.slots = partial(Slots, engine)
        self.prelabels = partial(Prelabels, engine)
        self.reviews = partial(Reviews, engine)
        self.journal = partial(Journal, engine)
        self.vectors = partial(Vectors, engine)  # And the name of an encoder.
        try:
            migrate(engine)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """Close the connections to the database."""
        self._engine.dispose()

    def secret(self, name: str) -> str:
        """Give a secret, generated on first use, for machines that share no folder."""
        with Session(self._engine) as session, session.begin():
            found = session.get(Secret, name) or Secret(name=name, value=secrets.token_hex(24))
            session.add(found)
            return found.value

    def snapshot(self, project: Project) -> LabelSnapshot:
        """Read all of a project's annotations, for a learner to be `knowing`."""
        tasks, opinions = self.tasks(project.id), self.reviews(project.id).opinions
        return LabelSnapshot(
            project.config, tasks.annotations(), tasks.closed_ids(), tasks.scores, opinions
        )

    def cache(self, project_id: int) -> Cache:
        """Open the cache of a project's encoded data: in memory, if it is not connected."""
        is_connected = self.projects.find(project_id)
        return Cache(partial(self.vectors, project_id)) if is_connected else Cache()
