"""Runs `label-ranker serve` beside a local Label Studio."""

import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from label_ranker.base.settings import Settings
from label_ranker.demo.programs import Program, web_program
from label_ranker.demo.server import LocalLabelStudio
from label_ranker.runtime.service import Service


@dataclass(frozen=True)
class LocalBackend:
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
