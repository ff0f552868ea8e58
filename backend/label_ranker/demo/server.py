"""Installs and runs a real Label Studio on loopback, with its telemetry off."""

import os
import secrets
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from label_ranker.demo.people import Admin
from label_ranker.demo.programs import web_program
from label_ranker.errors import Problem

RELEASE = "1.23.2"
_ENVIRONMENT = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "ML_BLOCK_LOCAL_IP": "false",
    "SSRF_PROTECTION_ENABLED": "false",
}


@dataclass(frozen=True)
class LocalLabelStudio:
    url: str
    admin: Admin
    token: str


def install_label_studio() -> Path:
    """Return its program, in a cached venv of its own because its pins clash with ours."""
    python = "{}.{}".format(*sys.version_info)
    venv = (
        user_cache_path("label-ranker", ensure_exists=True) / f"label-studio-{RELEASE}-py{python}"
    )
    finished = venv / "installed"
    with FileLock(f"{venv}.lock"):
        if not finished.exists():
            its_python = str(venv / "bin" / "python")
            _run(sys.executable, "-m", "venv", "--clear", str(venv))
            # uv takes seconds where pip takes minutes.
            _run(its_python, "-m", "pip", "install", "uv")
            _run(
                its_python,
                "-m",
                "uv",
                "pip",
                "install",
                "--python",
                its_python,
                f"label-studio=={RELEASE}",
            )
            finished.touch()
    return venv / "bin" / "label-studio"


@contextmanager
def label_studio_process(
    folder: Path, port: int, environment: Mapping[str, str], *options: str
) -> Iterator[str]:
    """Run Label Studio until the block ends, and yield its address."""
    folder.mkdir(parents=True, exist_ok=True)
    command = [str(install_label_studio()), "start", "--no-browser", *options]
    command += ["--internal-host", "127.0.0.1", "--port", str(port)]
    # The user's settings for their own Label Studio, such as its database, must not reach this one.
    inherited = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ}
    variables = {**inherited, **_ENVIRONMENT, "LABEL_STUDIO_BASE_DATA_DIR": str(folder)}
    with web_program(command, {**variables, **environment}, port, folder / "server.log") as program:
        yield program.url


@contextmanager
def local_label_studio(
    folder: Path, port: int, environment: Mapping[str, str] | None = None
) -> Iterator[LocalLabelStudio]:
    """A fresh Label Studio, on SQLite unless `environment` says otherwise, with an admin."""
    with label_studio_process(folder, port, environment or {}) as url:
        # The first to sign up owns the organization.
        admin = Admin(url, "admin@example.com", secrets.token_urlsafe(9))
        yield LocalLabelStudio(url, admin, admin.create_token())


def _run(*command: str) -> None:
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode:
        raise Problem(f"Could not install Label Studio {RELEASE}:\n{result.stderr[-2000:]}")
