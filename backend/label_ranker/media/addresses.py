"""From an address in a task to the request that gets the file."""

import re
from base64 import urlsafe_b64encode
from dataclasses import dataclass
from typing import Literal
from urllib.parse import unquote, urljoin

from urllib3.util import Url, parse_url

from label_ranker.media.failures import Unreadable

AddressKind = Literal["upload", "local file", "cloud storage", "sample", "web"]

_CLOUD_SCHEMES = ("s3://", "gs://", "azure-blob://")
_DEFAULT_PORTS = {"http": 80, "https": 443}
_MEDIA_PATHS: dict[AddressKind, re.Pattern[str]] = {
    "upload": re.compile(r"/data/upload/.+|/storage-data/uploaded/$"),
    "local file": re.compile(r"/data/local-files/?$"),
    "cloud storage": re.compile(r"/(tasks|projects)/[0-9]+/(resolve|presign)/$"),
    "sample": re.compile(r"/static/samples/.+"),
}
# A proxy in front of Label Studio may decode these, and so leave the media path.
_CLIMBS = re.compile(r"[/\\]\.\.([/\\;]|$)")
_NO_ADDRESS = "it is no web address, upload, local file, cloud storage address or data URI"


@dataclass(frozen=True)
class Location:
    """Where a file is. It is parsed once, so that what is judged is what is requested."""

    url: Url
    kind: AddressKind

    @property
    def host(self) -> str:
        """The host's name or IP address, without brackets."""
        return str(self.url.host).strip("[]")

    @property
    def port(self) -> int:
        """The URL's port, or else that of its scheme."""
        return _origin(self.url)[2]

    @property
    def server(self) -> str:
        """What messages call the server."""
        return "Label Studio" if self.is_label_studio else f"{self.url.host}:{self.port}"

    @property
    def is_label_studio(self) -> bool:
        """Whether it is one of our Label Studio's own files."""
        return self.kind != "web"

    @property
    def needs_token(self) -> bool:
        """Whether Label Studio asks for a login to serve it."""
        return self.kind not in ("web", "sample")


class Addresses:
    """Reads addresses for the Label Studio at `base`, which may have a sub-path."""

    def __init__(self, base: str) -> None:
        self._base = parse_url(base)
        self._sub_path = self._base.path or ""

    def locate(self, task_id: int, address: str) -> Location:
        """Find where an address in a task leads, or raise `Unreadable`."""
        if address.startswith(_CLOUD_SCHEMES):
            encoded = urlsafe_b64encode(address.encode(errors="replace")).decode()
            # Releases from before /resolve/ have this name too.
            address = f"/tasks/{task_id}/presign/?fileuri={encoded}"
        elif address.startswith(("upload/", "data/upload/", "data/local-files/")):
            address = "/data/" + address.removeprefix("data/")
        elif not address.lower().startswith(("/", "http://", "https://")):
            raise Unreadable(_NO_ADDRESS)
        return self.follow(self._base, address)

    def follow(self, start: Url, link: str) -> Location:
        """Find where a link leads from `start`, or raise `Unreadable`."""
        try:
            url = parse_url(urljoin(start.url, link))
        except ValueError:
            raise Unreadable("its address is malformed") from None
        if url.scheme not in _DEFAULT_PORTS or not url.host:
            raise Unreadable(_NO_ADDRESS)
        if _origin(url) == _origin(self._base):
            path = url.path or ""
            for inner in (path.removeprefix(self._sub_path), path):
                if location := self._media(inner, url.query):
                    return location
        return Location(url, "web")

    def at_home(self, location: Location) -> Location | None:
        """Find the same file on our Label Studio, which people may know by another address."""
        _, marker, rest = (location.url.path or "").partition("/data/")
        return None if location.is_label_studio else self._media(marker + rest, location.url.query)

    def _media(self, path: str, query: str | None) -> Location | None:
        if _CLIMBS.search(unquote(unquote(path))):
            return None
        for kind, pattern in _MEDIA_PATHS.items():
            if pattern.match(path):
                return Location(self._base._replace(path=self._sub_path + path, query=query), kind)
        return None


def _origin(url: Url) -> tuple[str | None, str | None, int]:
    return url.scheme, url.host, url.port or _DEFAULT_PORTS[str(url.scheme)]
