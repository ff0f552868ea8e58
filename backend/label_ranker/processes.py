"""Starts the web and worker processes, keeps them running, and takes them along when it ends."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

from label_ranker.errors import Problem
from label_ranker.locks import if_free
from label_ranker.service import Service
from label_ranker.settings import load_settings

log = logging.getLogger(__name__)
WEB_SERVER = "label_ranker.web_server"
WORKER = "label_ranker.worker"
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_ADDRESS_FILE = "address"
_RESTART_SECONDS = 1.0
_CRASH_LOOP_SECONDS = 300
_STOP_SECONDS = 5.0


@contextmanager
def running(service: Service, address: str, *commands: list[str]) -> Iterator[None]:
    """Hold the data folder, and keep each `python -m` command running until the block ends."""
    configure_logging()
    # A missing setting or a bad data folder must fail here, and not in a child over and over.
    _ = service.label_studio, service.credentials, service.store
    with if_free(service.lock("serve"), wait_seconds=1) as is_free:
        if not is_free:
            raise Problem(
                f"Another label-ranker is already serving from {service.folder}. "
                "Stop it, or set LABEL_RANKER_DATA_DIR to another folder."
            )
        (service.folder / _ADDRESS_FILE).write_text(address)
        stop = threading.Event()
        with ThreadPoolExecutor() as keepers:
            for command in commands:
                keepers.submit(_keep_running, service, command, stop)
            try:
                yield
            finally:
                stop.set()


def serving_address(service: Service) -> str:
    """Where the running backend listens."""
    with if_free(service.lock("serve")) as is_free:
        if not is_free:
            return (service.folder / _ADDRESS_FILE).read_text()
    raise Problem(
        f"No backend is running on the data folder {service.folder}. Start `label-ranker serve` "
        "first, with the same LABEL_RANKER_DATA_DIR."
    )


def start_child_process() -> Service:
    """Called first in a child: set up logging, and end when the parent does, even if killed."""
    configure_logging()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    return Service(load_settings())


def configure_logging() -> None:
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    # It logs each retry; the job reports the outcome.
    logging.getLogger("urllib3").setLevel(logging.ERROR)


def stop_process(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    try:
        process.wait(_STOP_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


@contextmanager
def until_stopped() -> Iterator[None]:
    """End the block quietly on Ctrl-C or a request to terminate."""
    for stop_signal in _STOP_SIGNALS:
        signal.signal(stop_signal, _interrupt_once)
    with suppress(KeyboardInterrupt):
        yield


def _interrupt_once(*_arguments: object) -> None:
    # make passes on a signal that we also get, and a second one would cut the clean-up short.
    for stop_signal in _STOP_SIGNALS:
        signal.signal(stop_signal, signal.SIG_IGN)
    raise KeyboardInterrupt


def _keep_running(service: Service, command: list[str], stop: threading.Event) -> None:
    ended_at = 0.0
    while not stop.is_set():
        program = [sys.executable, "-m", *command]
        # In a session of its own, Ctrl-C reaches it only through us.
        with subprocess.Popen(program, stdin=subprocess.PIPE, start_new_session=True) as child:
            while child.poll() is None and not stop.wait(0.2):
                pass
            stop_process(child)
        if stop.wait(_RESTART_SECONDS):
            return
        message = f"{command[0]} ended with code {child.returncode}."
        log.warning("%s Starting it again.", message)
        if time.time() - ended_at < _CRASH_LOOP_SECONDS:
            # It cannot say so itself, and commands would wait for it for ever.
            for project in service.store.projects.all():
                service.store.projects.change(
                    project.id, round_error=message, failed_at=time.time()
                )
        ended_at = time.time()


def _end_with_parent() -> None:
    # The parent never writes, so this returns only when its end of the pipe closes.
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)
