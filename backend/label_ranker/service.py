"""The parts that the web app, the worker and the CLI share."""

from functools import cached_property
from pathlib import Path

from alembic.util import CommandError
from filelock import BaseFileLock, FileLock
from sqlalchemy import URL
from sqlalchemy.exc import DatabaseError

from label_ranker.credentials import Credentials, load_credentials
from label_ranker.errors import Problem
from label_ranker.jobs import JobQueue
from label_ranker.label_studio.client import LabelStudio
from label_ranker.label_studio.session import Session
from label_ranker.settings import Settings
from label_ranker.store import Store


class Service:
    """Each part is opened when first used, so a command needs only the settings that it uses."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @cached_property
    def folder(self) -> Path:
        folder = self.settings.data_dir.expanduser().resolve()
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            (folder / "locks").mkdir(exist_ok=True)
        except OSError as error:
            raise Problem(
                f"Cannot use {folder} as the data folder ({error.strerror}). "
                "Set LABEL_RANKER_DATA_DIR to a folder that you may write to."
            ) from None
        return folder

    @cached_property
    def credentials(self) -> Credentials:
        return load_credentials(self.settings, self.folder)

    @cached_property
    def store(self) -> Store:
        path = self._private_file("store.db")
        try:
            with self.lock("migrations"):
                return Store(URL.create("sqlite", database=str(path)))
        except (CommandError, DatabaseError) as error:
            raise Problem(
                f"Cannot open {path}: {getattr(error, 'orig', error)}. If a newer label-ranker "
                "wrote it, upgrade. Otherwise move the folder away and connect each project again."
            ) from None

    @cached_property
    def rounds(self) -> JobQueue:
        """Short jobs: sync, rank the head, write single scores."""
        return JobQueue("round", self._private_file("jobs.db"), self.lock)

    @cached_property
    def supplies(self) -> JobQueue:
        """Long jobs: encode, rank deep, import in bulk. Apart, so that rounds never wait."""
        return JobQueue("supply", self._private_file("jobs.db"), self.lock)

    @cached_property
    def reviews(self) -> JobQueue:
        """Jobs that nobody waits for: the model's opinions, and the report on the crowd."""
        return JobQueue("review", self._private_file("jobs.db"), self.lock)

    @cached_property
    def label_studio(self) -> LabelStudio:
        return LabelStudio(self.session)

    @cached_property
    def session(self) -> Session:
        url, token = self.settings.label_studio_url, self.settings.label_studio_api_key
        if url is None:
            raise Problem("Set LABEL_STUDIO_URL to Label Studio's address: http://localhost:8080.")
        if token is None:
            raise Problem(
                "Set LABEL_STUDIO_API_KEY to a token from Label Studio's "
                "Account & Settings > Personal Access Token."
            )
        return Session(url, token.get_secret_value())

    def lock(self, name: str) -> BaseFileLock:
        """A lock across threads and processes, which the system frees if its holder dies."""
        return FileLock(self.folder / "locks" / name)

    def _private_file(self, name: str) -> Path:
        path = self.folder / name
        # Closing any handle on an open SQLite file would drop this process's locks on it.
        if not path.exists():
            path.touch(mode=0o600)
        return path
