"""The two secrets that guard the backend."""

import hmac
from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass, field

from pydantic import SecretStr

from label_ranker.base.settings import Settings

BACKEND_USER = "label-ranker"
ADMIN_USER = "admin"


@dataclass(frozen=True)
class Login:
    """An HTTP basic user name and password."""

    user: str
    password: str = field(repr=False)

    @property
    def header(self) -> str:
        """The value of the `Authorization` header for this login."""
        return "Basic " + b64encode(f"{self.user}:{self.password}".encode()).decode()

    def accepts(self, authorization_header: str) -> bool:
        """Tell, in constant time, whether a request's header holds this login."""
        return hmac.compare_digest(authorization_header.encode(), self.header.encode())


@dataclass(frozen=True)
class Credentials:
    """The two logins. Any Label Studio user can read `backend`, so it never opens the API."""

    backend: Login
    admin: Login


def load_credentials(settings: Settings, generated: Callable[[str], str]) -> Credentials:
    """Take each secret from the settings, or else the `generated` one of its name."""

    def secret(given: SecretStr | None, name: str) -> str:
        return given.get_secret_value() if given else generated(name)

    return Credentials(
        backend=Login(BACKEND_USER, secret(settings.secret, "secret")),
        admin=Login(ADMIN_USER, secret(settings.admin_password, "admin-password")),
    )
