"""HTTP connections that reach only allowed addresses, and are cut at a deadline."""

import os
import socket
import ssl
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import urllib3
from requests.utils import DEFAULT_CA_BUNDLE_PATH, get_environ_proxies, select_proxy
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.util import Url, make_headers, parse_url

from label_ranker.base.allowed_hosts import AllowedHosts
from label_ranker.media.addresses import Location
from label_ranker.media.failures import TooSlow, Unavailable, Unreadable

_CONNECT_SECONDS = 5  # For each of a host's addresses, so that the next gets a turn. By judgement.


class Connections(ExitStack):
    """The connections for one file, with all its redirects. They close when the block ends."""

    def __init__(self, allowed: AllowedHosts, seconds: float) -> None:
        super().__init__()
        self._allowed = allowed
        self._seconds = seconds
        self._deadline = time.monotonic() + seconds

    def seconds_left(self) -> float:
        """Give the time until the deadline, or raise `TooSlow`."""
        if (left := self._deadline - time.monotonic()) <= 0:
            raise TooSlow(self._seconds)
        return left

    def get(self, location: Location, headers: dict[str, str]) -> urllib3.BaseHTTPResponse:
        """Send a GET request if the host is allowed, and give the response unread."""
        url = location.url._replace(auth=None, fragment=None).url
        is_trusted = location.is_label_studio or self._allowed.lists(location.host, location.port)
        # Only a proxy knows where it connects to, so our own look-up has to speak for it.
        addresses = [] if is_trusted else self._allowed_addresses(location)
        tls = _tls() if location.url.scheme == "https" else None
        manager: urllib3.PoolManager
        if proxy := select_proxy(url, get_environ_proxies(url)):
            via = parse_url(proxy if "://" in proxy else f"http://{proxy}")
            login = make_headers(proxy_basic_auth=_login(via))
            manager = urllib3.ProxyManager(via.url, proxy_headers=login, ssl_context=tls)
            addresses = []
        else:
            manager = urllib3.PoolManager(ssl_context=tls)
        self.enter_context(manager)
        pools: Any = {
            scheme: partial(pool, connect=partial(self._connect, addresses))
            for scheme, pool in {"http": _Pool, "https": _TlsPool}.items()
        }
        manager.pool_classes_by_scheme = pools
        response = manager.request(
            "GET",
            url,
            headers=make_headers(basic_auth=_login(location.url)) | headers,
            timeout=self.seconds_left(),
            retries=False,
            redirect=False,
            preload_content=False,
        )
        self.callback(response.close)
        return response

    def _allowed_addresses(self, location: Location) -> list[str]:
        try:
            found = _look_up(location.host, location.port)
        except OSError, UnicodeError:
            raise Unavailable(
                f"the host {location.host} is unknown; if only a proxy knows it, "
                "add it to LABEL_RANKER_MEDIA_HOSTS"
            ) from None
        if not all(self._allowed.permits(address, location.port) for address in found):
            raise Unreadable(
                f"{location.server} is a private address; to allow it, "
                "add it to LABEL_RANKER_MEDIA_HOSTS"
            )
        return found

    def _connect(self, checked: list[str], host: str, port: int) -> socket.socket:
        """Connect to what was checked, since a second look-up could give another answer."""
        *others, last = checked or _look_up(host, port)
        for address in others:
            with suppress(OSError):
                return self._open(address, port)
        return self._open(last, port)

    def _open(self, address: str, port: int) -> socket.socket:
        opened = socket.create_connection(
            (address, port), min(_CONNECT_SECONDS, self.seconds_left())
        )
        # A timeout is for one read, so a trickle never meets it. TLS takes over the original.
        handle = self.enter_context(opened.dup())
        timer = threading.Timer(self._deadline - time.monotonic(), _cut, [handle])
        timer.daemon = True
        timer.start()
        self.callback(timer.join)
        self.callback(timer.cancel)
        return opened


class _Connection(HTTPConnection):
    """A connection whose socket we open ourselves."""

    def __init__(self, *, connect: Callable[[str, int], socket.socket], **options: Any) -> None:
        super().__init__(**options)
        self._connect = connect

    def _new_conn(self) -> socket.socket:
        return self._connect(self.host, self.port)


class _TlsConnection(_Connection, HTTPSConnection):
    """The same, with TLS on that socket."""


class _Pool(urllib3.HTTPConnectionPool):
    """A pool of such connections."""

    ConnectionCls = _Connection


class _TlsPool(urllib3.HTTPSConnectionPool):
    """The same, with TLS."""

    ConnectionCls = _TlsConnection


def _look_up(host: str, port: int) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]


def _login(url: Url) -> str | None:
    return unquote(url.auth, "latin-1") if url.auth else None


def _cut(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


def _tls() -> ssl.SSLContext:
    """Make a context that trusts the certificates which the calls to Label Studio's API do."""
    named = os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("CURL_CA_BUNDLE")
    return _trusting(Path(named or DEFAULT_CA_BUNDLE_PATH))


@cache  # Reading the certificates takes longer than fetching a small file.
def _trusting(certificates: Path) -> ssl.SSLContext:
    if certificates.is_dir():
        return ssl.create_default_context(capath=certificates)
    return ssl.create_default_context(cafile=certificates)
