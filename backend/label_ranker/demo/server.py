"""Runs a real Label Studio, with its telemetry off, and our backend as local child processes."""

import os
import secrets
import shlex
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import requests
from filelock import FileLock
from platformdirs import user_cache_path

from label_ranker.base.settings import Settings
from label_ranker.demo.people import Admin
from label_ranker.errors import Problem
from label_ranker.runtime.service import Service
from label_ranker.runtime.supervisor import stop_process

RELEASE = "1.23.2"
_ITS_PYTHONS = ">=3.11,<3.14"  # On 3.14, the django-environ that it pins cannot be imported.
_ENVIRONMENT = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "ML_BLOCK_LOCAL_IP": "false",
    "SSRF_PROTECTION_ENABLED": "false",
}
_START_SECONDS = 300  # Generous, by judgement: a new Label Studio first builds its database.


@dataclass(frozen=True)
class Program:
    """A web server that runs as our child."""

    url: str
    process: subprocess.Popen[bytes]


@contextmanager
def web_program(
    command: Sequence[str], environment: Mapping[str, str], port: int, log: Path
) -> Iterator[Program]:
    """Start a web server, yield once it answers on /health, and stop it when the block ends."""
    with log.open("ab") as output:
        process = subprocess.Popen(
            command, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
    try:
        program = Program(f"http://127.0.0.1:{port}", process)
        deadline = time.monotonic() + _START_SECONDS
        while not _is_healthy(program.url):
            if process.poll() is not None or time.monotonic() > deadline:
                ending = log.read_text(errors="replace")[-2000:]
                raise Problem(f"{Path(command[0]).name} did not start:\n{ending}")
            time.sleep(0.1)
        yield program
    finally:
        stop_process(process)


def _is_healthy(url: str) -> bool:
    with suppress(requests.RequestException):
        return requests.get(f"{url}/health", timeout=10).ok
    return False


@dataclass(frozen=True)
class LocalLabelStudio:
    """A running Label Studio, with its owner and their API token."""

    url: str
    admin: Admin
    token: str


def install_label_studio() -> Path:
    """Install it once, in a venv of its own as its pins clash with ours. Return its program."""
    venv = user_cache_path("label-ranker", ensure_exists=True) / f"label-studio-{RELEASE}"
    finished = venv / "installed"
    with FileLock(f"{venv}.lock"), TemporaryDirectory() as tools:
        if not finished.exists():
            # uv takes seconds where pip takes minutes, and downloads a Python if none fits.
            _run(sys.executable, "-m", "venv", tools)
            _run(f"{tools}/bin/python", "-m", "pip", "install", "uv")
            uv = f"{tools}/bin/uv"
            _run(uv, "venv", "--clear", "--no-project", "--python", _ITS_PYTHONS, str(venv))
            _run(uv, "pip", "install", "--python", str(venv), f"label-studio=={RELEASE}")
            finished.touch()
    return venv / "bin" / "label-studio"


@contextmanager
def label_studio_process(folder: Path, port: int, environment: Mapping[str, str]) -> Iterator[str]:
    """Run Label Studio until the block ends, and yield its address."""
    folder.mkdir(parents=True, exist_ok=True)
    command = [str(install_label_studio()), "start", "--no-browser"]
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
    """Run a fresh Label Studio with an admin, on SQLite unless `environment` says otherwise."""
    with label_studio_process(folder, port, environment or {}) as url:
        # The first to sign up owns the organization.
        admin = Admin(url, "admin@example.com", secrets.token_urlsafe(9))
        yield LocalLabelStudio(url, admin, admin.call("POST", "/api/token/")["token"])


def _run(*command: str) -> None:
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode:
        raise Problem(f"Could not install Label Studio {RELEASE}:\n{result.stderr[-2000:]}")


@dataclass(frozen=True)
class LocalBackend:
    """A running `label-ranker serve`, with a service and the variables that lead to it."""

    program: Program
    service: Service
    variables: dict[str, str]

    def write_environment(self) -> Path:
        """Write a shell file that points the CLI at this backend."""
        path = self.service.folder / "environment.sh"
        lines = [f"export {name}={shlex.quote(value)}" for name, value in self.variables.items()]
        lines.append(f'export PATH={shlex.quote(str(Path(sys.executable).parent))}:"$PATH"')
        path.write_text("\n".join(lines) + "\n")
        return path


@contextmanager
def local_backend(
    server: LocalLabelStudio, folder: Path, port: int, **environment: str
) -> Iterator[LocalBackend]:
    """Run `label-ranker serve` for this Label Studio until the block ends."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    variables = {
        "LABEL_STUDIO_URL": server.url,
        "LABEL_STUDIO_API_KEY": server.token,
        "LABEL_RANKER_DATA_DIR": str(folder),
        "LABEL_RANKER_BACKEND_URL": f"http://127.0.0.1:{port}",
        **environment,
    }
    service = Service(Settings.from_variables(variables))
    command = [sys.executable, "-m", "label_ranker", "serve", "--port", str(port)]
    with web_program(command, os.environ | variables, port, folder / "serve.log") as program:
        yield LocalBackend(program, service, variables)
