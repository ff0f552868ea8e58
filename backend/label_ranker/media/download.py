"""Downloads one file, within the limits."""

from http import HTTPStatus

from urllib3 import BaseHTTPResponse
from urllib3.exceptions import DecodeError, HTTPError, SSLError

from label_ranker.base.allowed_hosts import AllowedHosts
from label_ranker.base.settings import Settings
from label_ranker.label_studio.session import Session
from label_ranker.media.addresses import Addresses, AddressKind, Location
from label_ranker.media.connections import Connections
from label_ranker.media.failures import TooLarge, Unavailable, Unreadable

_MOST_REDIRECTS = 5  # By judgement: signed storage addresses need one or two.
_CHUNK_BYTES = 256 * 1024  # The most by which a download can overshoot its limit.
_HEADERS = {"User-Agent": "label-ranker", "Accept": "*/*"}
# Beside the server errors, the statuses after which a later try may work.
_PASSING = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.FAILED_DEPENDENCY, HTTPStatus.TOO_MANY_REQUESTS)
_NO_UPLOAD = "the upload may have been deleted"
_FIXES: dict[tuple[AddressKind, int], str] = {
    ("upload", 404): _NO_UPLOAD,
    ("upload", 500): _NO_UPLOAD,
    ("local file", 403): "start it with LOCAL_FILES_SERVING_ENABLED=true",
    ("local file", 404): "the file must be in the folder of a Local files source storage",
    ("cloud storage", 404): "add the bucket under Settings > Cloud Storage",
    ("cloud storage", 424): "check that the file exists and that the storage's keys can read it",
}


class Downloader:
    """Downloads files within the settings' limits on hosts, size and time."""

    def __init__(self, session: Session, addresses: Addresses, settings: Settings) -> None:
        self.most_bytes = round(settings.media_megabytes * 1e6)
        self._session = session
        self._addresses = addresses
        self._allowed = AllowedHosts.parse(settings.media_hosts)
        self._seconds = settings.media_seconds

    def download(self, location: Location) -> bytes:
        """Give a file's content, following redirects, or raise `Unreadable`."""
        with Connections(self._allowed, self._seconds) as connections:
            for _ in range(1 + _MOST_REDIRECTS):
                try:
                    response = connections.get(location, self._headers(location))
                    if link := response.get_redirect_location():
                        location = self._addresses.follow(location.url, link)
                        continue
                    _check_status(location, response.status)
                    return self._read(response)
                except (HTTPError, OSError) as error:
                    raise _explained(location, error) from None
                finally:
                    # A connection that was cut looks like an error, or like the end of the file.
                    connections.seconds_left()
        raise Unreadable(f"it redirects more than {_MOST_REDIRECTS} times")

    def _headers(self, location: Location) -> dict[str, str]:
        if location.needs_token:
            return _HEADERS | {"Authorization": self._session.authorization()}
        return _HEADERS

    def _read(self, response: BaseHTTPResponse) -> bytes:
        if (response.length_remaining or 0) > self.most_bytes:
            raise TooLarge(self.most_bytes)
        content = bytearray()
        # From 2.6, urllib3 decompresses no more than it is asked for.
        for chunk in response.stream(_CHUNK_BYTES, decode_content=True):
            content += chunk
            if len(content) > self.most_bytes:
                raise TooLarge(self.most_bytes)
        return bytes(content)


def _check_status(location: Location, status: int) -> None:
    if status != HTTPStatus.OK:
        fix = _FIXES.get((location.kind, status))
        reason = f"{location.server} answered {status}" + (f"; {fix}" if fix else "")
        may_pass = status >= HTTPStatus.INTERNAL_SERVER_ERROR or status in _PASSING
        has_expired = location.needs_token and status == HTTPStatus.UNAUTHORIZED
        raise Unavailable(reason) if may_pass or has_expired else Unreadable(reason)


def _explained(location: Location, error: Exception) -> Unreadable:
    """Say what went wrong in our own words, as the library's quote the whole address."""
    if isinstance(error, SSLError):
        return Unavailable(
            f"TLS with {location.server} failed; for a private certificate, set REQUESTS_CA_BUNDLE"
        )
    if isinstance(error, DecodeError):
        return Unreadable(f"{location.server} sent damaged compressed data")
    return Unavailable(f"the connection to {location.server} failed or broke off")
