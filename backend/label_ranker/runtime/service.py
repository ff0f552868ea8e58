"""The parts that the web app, the worker and the CLI share."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from label_ranker.base.credentials import Credentials, load_credentials
from label_ranker.base.settings import Settings
from label_ranker.errors import Problem
from label_ranker.label_studio.client import LabelStudio
from label_ranker.label_studio.session import Session
from label_ranker.label_studio.sqlite_turns import Turns
from label_ranker.media.failures import Unreadable
from label_ranker.media.fetching import Fetcher
from label_ranker.runtime.job_queue import JobQueue
from label_ranker.runtime.sharing import Shared
from label_ranker.runtime.sharing.folder import DataFolder, private_folder
from label_ranker.store import Store

if TYPE_CHECKING:
    from label_ranker.features.pipeline import Pipeline


class Service:
    """The backend's parts. Each opens on first use, so a command needs only its settings."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @cached_property
    def folder(self) -> Path:
        """The data folder, created if need be."""
        return private_folder(self.settings.data_dir.expanduser().resolve())

    @cached_property
    def shared(self) -> Shared:
        """What this process shares with the others: the data folder, or PostgreSQL and Redis."""
        database, redis = self.settings.database_url, self.settings.redis_url
        if database and redis:
            # Imported here, as its drivers would slow the start of every command.
            from label_ranker.runtime.sharing.servers import Servers

            return Servers(database.get_secret_value(), redis.get_secret_value())
        if database or redis:
            raise Problem(
                "Set both LABEL_RANKER_DATABASE_URL and LABEL_RANKER_REDIS_URL to run on several "
                "machines, or neither to run on one."
            )
        return DataFolder(self.folder)

    @cached_property
    def credentials(self) -> Credentials:
        """The logins of Label Studio and of the admin."""
        return load_credentials(self.settings, self.shared.secret)

    @cached_property
    def store(self) -> Store:
        """Our own database."""
        return self.shared.open_store()

    @cached_property
    def rounds(self) -> JobQueue:
        """The queue of the short job: sync, rank the head, write single slots."""
        return JobQueue("round", self.shared)

    @cached_property
    def supplies(self) -> JobQueue:
        """The queue of the long job: encode, rank deep, import in bulk."""
        return JobQueue("supply", self.shared)

    @cached_property
    def reviews(self) -> JobQueue:
        """The queue of the job that nobody waits for: the report on the labels and the model."""
        return JobQueue("review", self.shared)

    def request_retrain(self, project_id: int) -> int:
        """Start a deep retrain for an admin, and return its number."""
        number = self.store.retrain(project_id).request(by_admin=True)
        self.rounds.revive(project_id)
        return number

    @cached_property
    def pipeline(self) -> Pipeline:
        """The feature pipeline, which fetches tasks' files as Label Studio would."""
        from label_ranker.features.pipeline import Pipeline  # It loads scikit-learn.

        return Pipeline(self.settings.pretrained, self.fetch_files)

    def default_backend_url(self) -> str:
        """Give the address where Label Studio is told to find us, unless a command names one."""
        return self.settings.backend_url or self.shared.serving_address()

    def fetch_files(self, files: list[tuple[int, str]]) -> list[bytes | Unreadable]:
        """Give the content of each (task id, address), or why there is none."""
        return Fetcher(self.session, self.settings).fetch_all(files)

    @cached_property
    def label_studio(self) -> LabelStudio:
        """The client of Label Studio's API."""
        return LabelStudio(self.session)

    @cached_property
    def session(self) -> Session:
        """The authenticated connection to Label Studio."""
        url, token = self.settings.label_studio_url, self.settings.label_studio_api_key
        if url is None:
            raise Problem("Set LABEL_STUDIO_URL to Label Studio's address: http://localhost:8080.")
        if token is None:
            raise Problem(
                "Set LABEL_STUDIO_API_KEY to a token from Label Studio's "
                "Account & Settings > Personal Access Token."
            )
        return Session(url, token.get_secret_value(), Turns(partial(self.shared.lock, "writes")))
