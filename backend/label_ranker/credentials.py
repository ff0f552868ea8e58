"""The two secrets that guard the backend."""

import hmac
import secrets
from base64 import b64encode
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock
from pydantic import SecretStr

from label_ranker.settings import Settings

BACKEND_USER = "label-ranker"
ADMIN_USER = "admin"


@dataclass(frozen=True)
class Login:
    """An HTTP basic user name and password."""

    user: str
    password: str = field(repr=False)

    @property
    def header(self) -> str:
        return "Basic " + b64encode(f"{self.user}:{self.password}".encode()).decode()

    def accepts(self, authorization_header: str) -> bool:
        return hmac.compare_digest(authorization_header.encode(), self.header.encode())


@dataclass(frozen=True)
class Credentials:
    """Any Label Studio user can read `backend` in the webhook, so it never opens the API."""

    backend: Login
    admin: Login


def load_credentials(settings: Settings, folder: Path) -> Credentials:
    """Take each secret from the settings, or else from `folder`, generating it on first use."""
    return Credentials(
        backend=Login(BACKEND_USER, _given_or_kept(settings.secret, folder / "secret")),
        admin=Login(ADMIN_USER, _given_or_kept(settings.admin_password, folder / "admin-password")),
    )


def _given_or_kept(given: SecretStr | None, path: Path) -> str:
    if given:
        return given.get_secret_value()
    with FileLock(path.with_suffix(".lock")):
        path.touch(mode=0o600)
        if not path.read_text().strip():
            path.write_text(secrets.token_hex(24))
        return path.read_text().strip()
