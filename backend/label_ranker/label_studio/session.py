"""Authenticated HTTP to one Label Studio, and to no other host."""

import threading
import time
from contextlib import nullcontext
from datetime import UTC, datetime
from email.utils import mktime_tz, parsedate_tz
from functools import cached_property, partial
from http import HTTPStatus
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

from label_ranker.errors import Problem
from label_ranker.label_studio.sqlite_turns import Turns
from label_ranker.label_studio.uploads import Uploads

# Label Studio's access tokens last 300 s.
_ACCESS_TOKEN_SECONDS = 240
_CONNECT_SECONDS = 5  # By judgement: a server that is up accepts a connection at once.
_READS = ("GET", "OPTIONS")
# A POST is left out: sent twice, it makes two rows.
_REPEATABLE = (*_READS, "PATCH", "DELETE")
# By judgement, enough to ride out a hiccup. A longer fault is left to the next job.
_RETRY = Retry(
    total=3,
    read=1,
    backoff_factor=0.25,
    allowed_methods=_REPEATABLE,
    status_forcelist=[429, 500, 502, 503, 504],
    retry_after_max=10,
    raise_on_status=False,
)
# Nothing is sent again while it may be waiting for a locked database, or just after it has.
_RETRY_ON_SQLITE = _RETRY.new(read=0, status_forcelist=[429, 502, 503])
# A write waits 5 s for SQLite's lock, and then gets a 500 that does not say why.
_LOCKED_SECONDS = 4.5


class Unreachable(Problem):
    """No usable answer came, so a write may or may not have been applied."""


class DatabaseLocked(Unreachable):
    """A write met a locked SQLite and ended, perhaps half done. We have stood back since."""


class TokenRefused(Problem):
    """Label Studio does not accept our token."""


class Refused(Problem):
    """Label Studio answered that it did not do what was asked."""

    def __init__(self, message: str, status: int, fields: dict[str, Any]) -> None:
        super().__init__(message)
        self.status = status
        self.fields = fields


class Session:
    """Sends requests below `url` with a personal access token or a legacy token.

    If Label Studio runs on SQLite, writes wait for their `turns`.
    """

    def __init__(self, url: str, token: str, turns: Turns | None = None) -> None:
        self.url = url
        self._turns = turns
        self._uploads = Uploads(self.request)
        self._token = token
        self._is_personal = token.count(".") == 2
        self._access_token = ""
        self._refresh_at = 0.0
        self._refreshing = threading.Lock()
        self._clock_offset: float | None = None  # Its clock, less our monotonic one.
        # Label Studio's built-in server, which has no TLS, is 40 ms slower on a kept connection.
        retries = (_RETRY, _RETRY_ON_SQLITE) if url.startswith("https://") else ()
        self._kept_alive = {retry: _new_client(retry) for retry in retries}

    def request(self, method: str, path: str, *, timeout: float = 60, **arguments: Any) -> Any:
        """Return the JSON answer, or raise `Unreachable`, `TokenRefused` or `Refused`."""
        send = partial(self._send_signed, method, path, timeout, **arguments)
        if method in _READS or self._turns is None or not self.is_on_sqlite:
            return self._read(send(), f"{method} {path}")
        for _ in range(2 if method in _REPEATABLE else 1):
            with self._turns.take(self._uploads.watch):
                response = send(retry=_RETRY_ON_SQLITE)
                has_waited = response.elapsed.total_seconds() >= _LOCKED_SECONDS
                was_locked = has_waited and response.status_code == HTTPStatus.INTERNAL_SERVER_ERROR
                if not self._turns.stand_back(was_locked=was_locked):
                    raise Unreachable(
                        "Label Studio's SQLite database has been locked for over a minute. "
                        "If that lasts, restart Label Studio, or run it on PostgreSQL."
                    )
            if not was_locked:
                return self._read(response, f"{method} {path}")
        raise DatabaseLocked("Label Studio's SQLite database was locked. Try again.")

    @cached_property
    def is_on_sqlite(self) -> bool:
        """Whether Label Studio runs on SQLite, which no API says but its parsed configs show.

        PostgreSQL and MySQL store a JSON object with its shortest keys first. SQLite keeps them as
        written, and Label Studio writes "to_name" before "inputs".
        """
        page = self.request("GET", "/api/projects/", params={"include": "parsed_label_config"})
        configs = [project["parsed_label_config"] or {} for project in page["results"]]
        controls = [control for config in configs for control in config.values()]
        return any(list(control) != sorted(control, key=len) for control in controls)

    def check(self) -> None:
        """Raise `Unreachable` or `TokenRefused` unless Label Studio is up and takes our token."""
        try:
            self.request("GET", "/api/current-user/whoami", timeout=30)
        except Refused as refusal:
            raise Unreachable(str(refusal)) from None

    def now(self) -> datetime:
        """The time on Label Studio's clock, which may differ from ours.

        It follows from the Date of the last answer, so it is up to a second early and never late.
        """
        if self._clock_offset is None:
            self.check()
        return datetime.fromtimestamp(time.monotonic() + (self._clock_offset or 0), UTC)

    def _note_time(self, response: requests.Response, **_sending: Any) -> None:
        stated = parsedate_tz(response.headers.get("Date", ""))
        self._clock_offset = (mktime_tz(stated) if stated else time.time()) - time.monotonic()

    def authorization(self) -> str:
        """The Authorization header for a request to Label Studio, and to no other host."""
        if not self._is_personal:
            return f"Token {self._token}"
        with self._refreshing:
            if time.monotonic() >= self._refresh_at:
                path = "/api/token/refresh/"
                response = self._send("POST", path, 30, json={"refresh": self._token})
                self._access_token = self._read(response, f"POST {path}")["access"]
                self._refresh_at = time.monotonic() + _ACCESS_TOKEN_SECONDS
            return f"Bearer {self._access_token}"

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = self.authorization()
        return request

    def _send_signed(
        self, method: str, path: str, timeout: float, **arguments: Any
    ) -> requests.Response:
        response = self._send(method, path, timeout, auth=self._sign, **arguments)
        if response.status_code == HTTPStatus.UNAUTHORIZED and self._is_personal:
            self._refresh_at = 0.0
            response = self._send(method, path, timeout, auth=self._sign, **arguments)
        return response

    def _send(
        self, method: str, path: str, timeout: float, retry: Retry = _RETRY, **arguments: Any
    ) -> requests.Response:
        kept = self._kept_alive.get(retry)
        try:
            with nullcontext(kept) if kept else _new_client(retry) as client:
                return client.request(
                    method,
                    self.url + path,
                    timeout=(_CONNECT_SECONDS, timeout),
                    allow_redirects=False,
                    # A hook runs before the body is read, which can take long.
                    hooks={"response": self._note_time},
                    **arguments,
                )
        except requests.RequestException as error:
            raise Unreachable(
                f"Cannot reach Label Studio at {self.url} ({type(error).__name__}). "
                "Check that it is running and that LABEL_STUDIO_URL is its address."
            ) from None

    def _read(self, response: requests.Response, call: str) -> Any:
        status = response.status_code
        if status == HTTPStatus.NO_CONTENT:
            return None
        if status == HTTPStatus.UNAUTHORIZED:
            raise TokenRefused(
                "Label Studio refused the token. Create one under Account & Settings > Personal "
                "Access Token and put it in LABEL_STUDIO_API_KEY. A backend that runs with the "
                "old one must then be restarted. (Legacy tokens work only if they are enabled "
                "under Organization > API Tokens Settings.)"
            )
        if status >= HTTPStatus.INTERNAL_SERVER_ERROR or status == HTTPStatus.TOO_MANY_REQUESTS:
            raise Unreachable(f"Label Studio is busy or failing: it answered {status} to {call}.")
        try:
            body = response.json()
        except requests.JSONDecodeError:
            raise Unreachable(
                f"{self.url} does not answer as Label Studio's API does ({status} to {call}). "
                "Set LABEL_STUDIO_URL to the address of its home page, after any redirect."
            ) from None
        if status < HTTPStatus.MULTIPLE_CHOICES:
            return body
        details = body if isinstance(body, dict) else {}
        fields = details.get("validation_errors") or {}
        reason = str(fields or details.get("detail", ""))
        for token in filter(None, (self._token, self._access_token)):
            reason = reason.replace(token, "[token]")
        raise Refused(f"Label Studio answered {status} to {call}: {reason}", status, fields)


def _new_client(retry: Retry) -> requests.Session:
    client = requests.Session()
    for scheme in ("http://", "https://"):
        client.mount(scheme, HTTPAdapter(max_retries=retry))
    return client
