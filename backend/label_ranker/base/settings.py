"""Settings, read from the environment."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import AfterValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from label_ranker.base.allowed_hosts import AllowedHosts
from label_ranker.errors import Problem

PREFIX = "LABEL_RANKER_"


def web_address(url: str) -> str:
    """Check a base URL and drop its trailing slash."""
    url = url.strip()
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("must start with http:// or https://, as in http://localhost:8080")
    if parts.username or parts.query or parts.fragment:
        raise ValueError("must be a plain address, with no login, ? or # in it")
    return url.rstrip("/")


def _header_safe(secret: SecretStr) -> SecretStr:
    # An HTTP library quotes a header that it refuses, which would put the secret in a log.
    value = secret.get_secret_value().strip()
    if not (value and value.isascii() and value.isprintable()) or " " in value:
        raise ValueError("must be the value alone: ASCII, with no spaces or line breaks")
    return SecretStr(value)


def _host_list(listing: str) -> str:
    AllowedHosts.parse(listing)
    return listing


def _server_url(*schemes: str) -> AfterValidator:
    def check(url: SecretStr) -> SecretStr:
        value = url.get_secret_value().strip()
        parts = urlsplit(value)
        if parts.scheme not in schemes:
            raise ValueError(f"must start with {schemes[0]}://")
        if parts.netloc.count("@") > 1:
            raise ValueError("has more than one @. In a password, write it as %40")
        try:
            _ = parts.port
        except ValueError:
            # Its own message would quote a part of the password.
            raise ValueError(
                "has no valid port. In a password, write / as %2F, # as %23 and ? as %3F"
            ) from None
        return SecretStr(value)

    return AfterValidator(check)


DatabaseUrl = Annotated[SecretStr, _server_url("postgresql", "postgres", "postgresql+psycopg")]
RedisUrl = Annotated[SecretStr, _server_url("redis", "rediss", "unix")]
WebAddress = Annotated[str, AfterValidator(web_address)]
Secret = Annotated[SecretStr, AfterValidator(_header_safe)]


class Settings(BaseSettings):
    """Everything that can be set; docs/reference/commands.md describes each value."""

    model_config = SettingsConfigDict(
        env_prefix=PREFIX, env_ignore_empty=True, hide_input_in_errors=True
    )

    label_studio_url: WebAddress | None = Field(None, validation_alias="LABEL_STUDIO_URL")
    label_studio_api_key: Secret | None = Field(None, validation_alias="LABEL_STUDIO_API_KEY")
    label_studio_link: WebAddress | None = None
    data_dir: Path = Field(default_factory=lambda: user_data_path("label-ranker"))
    database_url: DatabaseUrl | None = None
    redis_url: RedisUrl | None = None
    backend_url: WebAddress | None = None
    secret: Secret | None = None
    admin_password: Secret | None = None
    text_model: str = "Xenova/all-MiniLM-L6-v2"
    image_model: str = "facebook/dinov2-small"
    media_hosts: Annotated[str, AfterValidator(_host_list)] = ""
    media_megabytes: float = Field(30, gt=0, le=10_000)
    media_seconds: float = Field(30, gt=0, le=3_600)
    reserve: int = Field(20_000, ge=100)
    back_off: float = Field(1, ge=0, le=10)
    poll_seconds: float = Field(10, gt=0)

    @property
    def pretrained(self) -> dict[str, str]:
        """The pretrained model for each kind of encoder."""
        return {"texts": self.text_model, "images": self.image_model}

    @classmethod
    def from_variables(cls, variables: Mapping[str, str]) -> Self:
        """Give the settings that a process would have with these added to its environment."""
        values: dict[str, Any] = {
            name.removeprefix(PREFIX).lower() if name.startswith(PREFIX) else name: value
            for name, value in variables.items()
        }
        return cls(**values)


def load_settings() -> Settings:
    """Read the environment, naming the variable at fault if one is invalid."""
    try:
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0]).upper()
        variable = name if name.startswith("LABEL_STUDIO") else PREFIX + name
        raise Problem(f"{variable}: {first['msg'].removeprefix('Value error, ')}.") from None
