"""Authenticated HTTP to one Label Studio, and to no other host."""

import threading
import time
from contextlib import nullcontext
from datetime import UTC, datetime
from email.utils import mktime_tz, parsedate_tz
from http import HTTPStatus
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

from label_ranker.errors import Problem

# Label Studio's access tokens last 300 s.
_ACCESS_TOKEN_SECONDS = 240
_CONNECT_SECONDS = 5
# A POST is left out: sent twice, it makes two rows.
_RETRY = Retry(
    total=3,
    read=1,
    backoff_factor=0.25,
    allowed_methods=["GET", "PATCH", "DELETE"],
    status_forcelist=[429, 500, 502, 503, 504],
    retry_after_max=10,
    raise_on_status=False,
)


class Unreachable(Problem):
    """No usable answer came, so a write may or may not have been applied."""


class TokenRefused(Problem):
    """Label Studio does not accept our token."""


class Refused(Problem):
    """Label Studio answered that it did not do what was asked."""

    def __init__(self, message: str, status: int, fields: dict[str, Any]) -> None:
        super().__init__(message)
        self.status = status
        self.fields = fields


class Session:
    """Sends requests below `url` with a personal access token or a legacy token."""

    def __init__(self, url: str, token: str) -> None:
        self.url = url
        self._token = token
        self._is_personal = token.count(".") == 2
        self._access_token = ""
        self._refresh_at = 0.0
        self._refreshing = threading.Lock()
        self._clock_offset: float | None = None  # Its clock, less our monotonic one.
        # Label Studio's built-in server, which has no TLS, is 40 ms slower on a kept connection.
        self._kept_alive = _new_client() if url.startswith("https://") else None

    def request(self, method: str, path: str, *, timeout: float = 60, **arguments: Any) -> Any:
        """Return the JSON answer, or raise `Unreachable`, `TokenRefused` or `Refused`."""
        response = self._send(method, path, timeout, auth=self._sign, **arguments)
        if response.status_code == HTTPStatus.UNAUTHORIZED and self._is_personal:
            self._refresh_at = 0.0
            response = self._send(method, path, timeout, auth=self._sign, **arguments)
        return self._read(response, f"{method} {path}")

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
        """The value of that header, for a request to Label Studio and no other host."""
        if self._is_personal:
            return f"Bearer {self._fresh_access_token()}"
        return f"Token {self._token}"

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = self.authorization()
        return request

    def _fresh_access_token(self) -> str:
        with self._refreshing:
            if time.monotonic() >= self._refresh_at:
                path = "/api/token/refresh/"
                response = self._send("POST", path, 30, json={"refresh": self._token})
                self._access_token = self._read(response, f"POST {path}")["access"]
                self._refresh_at = time.monotonic() + _ACCESS_TOKEN_SECONDS
            return self._access_token

    def _send(self, method: str, path: str, timeout: float, **arguments: Any) -> requests.Response:
        try:
            with nullcontext(self._kept_alive) if self._kept_alive else _new_client() as client:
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
        reason = self._without_tokens(str(fields or details.get("detail", "")))
        raise Refused(f"Label Studio answered {status} to {call}: {reason}", status, fields)

    def _without_tokens(self, text: str) -> str:
        for token in filter(None, (self._token, self._access_token)):
            text = text.replace(token, "[token]")
        return text


def _new_client() -> requests.Session:
    client = requests.Session()
    for scheme in ("http://", "https://"):
        client.mount(scheme, HTTPAdapter(max_retries=_RETRY))
    return client
