"""Starts the web and worker processes, keeps them running, and takes them along when it ends."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from itertools import count

from label_ranker.credentials import load_credentials
from label_ranker.errors import reported_once
from label_ranker.service import Service
from label_ranker.settings import load_settings

log = logging.getLogger(__name__)
WEB_SERVER = "label_ranker.web_server"
WORKER = "label_ranker.worker"
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_WATCH_SECONDS = 0.2
_RESTART_SECONDS = 1.0
_CRASH_LOOP_SECONDS = 300
_STOP_SECONDS = 5.0
# Left to itself, glibc keeps what each thread has freed, which doubles a large project's memory.
_ALLOCATOR = {
    "MALLOC_ARENA_MAX": "2",
    "MALLOC_MMAP_THRESHOLD_": str(8 * 2**20),
    "MALLOC_TRIM_THRESHOLD_": str(32 * 2**20),
}


def supervise(
    service: Service,
    address: str | None,
    commands: list[list[str]],
    on_start: Callable[[], None],
    should_stop: Callable[[], bool],
) -> None:
    """Keep each `python -m` command running. If the data folder is lost, start them anew."""
    configure_logging()
    # A missing setting or a bad data folder must fail here, and not in a child over and over.
    _ = service.label_studio
    starts = count()
    while not should_stop():
        with service.shared.hosting(address, has_worker=[WORKER] in commands):
            load_credentials(service.settings, service.shared.secret)
            with _running(service, commands):
                if next(starts) == 0:
                    on_start()
                while not should_stop() and service.shared.is_sound():
                    time.sleep(_WATCH_SECONDS)


def start_child_process() -> Service:
    """Called first in a child: set up logging, and end when the parent does, even if killed."""
    configure_logging()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    return Service(load_settings())


def configure_logging() -> None:
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    # These log each retry; the job or the poll reports the outcome.
    for name in ("urllib3", "huey.consumer"):
        logging.getLogger(name).setLevel(logging.CRITICAL)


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


@contextmanager
def _running(service: Service, commands: list[list[str]]) -> Iterator[None]:
    stop = threading.Event()
    with ThreadPoolExecutor() as keepers:
        try:
            for command in commands:
                keepers.submit(_keep_running, service, command, stop)
            yield
        finally:
            stop.set()


def _keep_running(service: Service, command: list[str], stop: threading.Event) -> None:
    ended_at = 0.0
    while True:
        message = f"{command[0]} could not be started."
        with reported_once():
            message = f"{command[0]} ended with code {_run(command, stop)}."
        if stop.wait(_RESTART_SECONDS):
            return
        log.warning("%s Starting it again.", message)
        if time.time() - ended_at < _CRASH_LOOP_SECONDS:
            # It cannot say so itself, and commands would wait for it for ever.
            with reported_once(), closing(service.shared.open_store()) as store:
                for project in store.projects.all():
                    store.projects.change(project.id, round_error=message, failed_at=time.time())
        ended_at = time.time()


def _run(command: list[str], stop: threading.Event) -> int:
    with subprocess.Popen(
        [sys.executable, "-m", *command],
        stdin=subprocess.PIPE,
        env=_ALLOCATOR | os.environ,
        start_new_session=True,  # So that Ctrl-C reaches it only through us.
    ) as child:
        while child.poll() is None and not stop.wait(_WATCH_SECONDS):
            pass
        stop_process(child)
        # A killed gunicorn leaves its worker behind, with the port.
        with suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)
    return child.returncode


def _end_with_parent() -> None:
    # The parent never writes, so this returns only when its end of the pipe closes.
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)
