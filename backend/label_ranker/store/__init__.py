"""What we remember of Label Studio's projects. All of it can be rebuilt from Label Studio."""

from sqlalchemy import URL

from label_ranker.store.database import open_database
from label_ranker.store.journal import Journal
from label_ranker.store.prelabels import Prelabels
from label_ranker.store.projects import Projects
from label_ranker.store.reviews import Reviews
from label_ranker.store.slots import Slots
from label_ranker.store.tasks import Tasks
from label_ranker.store.vectors import Vectors


class Store:
    """One database, brought up to the current format when opened."""

    def __init__(self, url: URL) -> None:
        self._engine = open_database(url)
        self.projects = Projects(self._engine)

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
