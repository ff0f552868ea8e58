"""Runs a web server as a child process."""

import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import requests

from label_ranker.errors import Problem
from label_ranker.runtime.supervisor import stop_process

_START_SECONDS = 300


@dataclass(frozen=True)
class Program:
    url: str
    process: subprocess.Popen[bytes]


@contextmanager
def web_program(
    command: Sequence[str], environment: Mapping[str, str], port: int, log: Path
) -> Iterator[Program]:
    """Yield once it answers on /health, and stop it when the block ends."""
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
