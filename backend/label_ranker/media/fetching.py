"""Fetches many files at once, and tells a bad file from an outage of Label Studio."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import NamedTuple

from label_ranker.base.settings import Settings
from label_ranker.label_studio.session import Session
from label_ranker.media.addresses import Addresses
from label_ranker.media.download import Downloader
from label_ranker.media.failures import TooSlow, Unavailable, Unreadable
from label_ranker.media.local_files import is_data_uri, read_data_uri

# Downloads at a time: about what a browser asks of a server, so annotators are not crowded out.
_AT_ONCE = 8


class _Outcome(NamedTuple):
    """What one try at a file gave."""

    result: bytes | Unreadable
    failed_at_label_studio: bool = False

    @property
    def deserves_retry(self) -> bool:
        if isinstance(self.result, TooSlow):
            return False
        return self.failed_at_label_studio or isinstance(self.result, Unavailable)


class Fetcher:
    """Fetches the files that a project's tasks name, and tries again where that may help."""

    def __init__(self, session: Session, settings: Settings) -> None:
        self._session = session
        self._addresses = Addresses(session.url)
        self._downloader = Downloader(session, self._addresses, settings)

    def fetch_all(self, files: Sequence[tuple[int, str]]) -> list[bytes | Unreadable]:
        """Give the content of each (task id, address), or why there is none.

        Raises `Unreachable` or `TokenRefused` if the fault is Label Studio's and not a file's.
        """
        outcomes = self._try_all(files)
        again = [row for row, outcome in enumerate(outcomes) if outcome.deserves_retry]
        for row, outcome in zip(again, self._try_all([files[row] for row in again]), strict=True):
            outcomes[row] = outcome
        return [outcome.result for outcome in outcomes]

    def _try_all(self, files: Sequence[tuple[int, str]]) -> list[_Outcome]:
        with ThreadPoolExecutor(_AT_ONCE) as workers:
            outcomes = list(workers.map(lambda file: self._try(*file), files))
        # The status does not tell whose fault it is: a deleted upload gives 500.
        if any(outcome.failed_at_label_studio for outcome in outcomes):
            self._session.check()
        return outcomes

    def _try(self, task_id: int, address: str) -> _Outcome:
        address = address.strip()
        try:
            if is_data_uri(address):
                return _Outcome(read_data_uri(address, self._downloader.most_bytes))
            location = self._addresses.locate(task_id, address)
        except Unreadable as failure:
            return _Outcome(failure)
        try:
            return _Outcome(self._downloader.download(location))
        except Unreadable as failure:
            if at_home := self._addresses.at_home(location):
                with suppress(Unreadable):
                    return _Outcome(self._downloader.download(at_home))
            # Its traceback would keep what was read so far in memory.
            return _Outcome(failure.with_traceback(None), location.is_label_studio or bool(at_home))
