"""Starts the web and worker processes, keeps them running, and takes them along when it ends."""

import logging
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, suppress

from label_ranker.base.credentials import load_credentials
from label_ranker.base.settings import load_settings
from label_ranker.errors import Problem, reported_once
from label_ranker.runtime.service import Service

log = logging.getLogger(__name__)
WEB_SERVER = "label_ranker.web.server"
WORKER = "label_ranker.worker.loop"
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
# A child that one of these ends was stopped by someone, and did not fail.
_KILLED = (-signal.SIGKILL, -signal.SIGTERM, 0)
_WATCH_SECONDS = 0.2  # How often children are looked at. These four were set by judgement.
_RESTART_SECONDS = 1.0  # The pause before a child that ended is started again.
_CRASH_LOOP_SECONDS = 300  # A child that ends twice within this is reported in every status.
_STOP_SECONDS = 5.0  # How long a child has to end before it is killed.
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
    """Keep each `python -m` command running. If the data folder is lost, start them anew.

    Call `on_start` once all of them work. Raise a `Problem` if one fails before it ever has.
    """
    configure_logging()
    # A missing setting or a bad data folder must fail here, and not in a child over and over.
    _ = service.label_studio
    children = [_Child(service, command) for command in commands]
    is_announced = False
    while not should_stop():
        with service.shared.hosting(address, has_worker=[WORKER] in commands):
            load_credentials(service.settings, service.shared.secret)
            with _running(children) as keepers:
                while not should_stop() and service.shared.is_sound():
                    if not is_announced and all(child.has_started for child in children):
                        is_announced = True
                        on_start()
                    for keeper in wait(keepers, _WATCH_SECONDS).done:
                        # Damage to the data folder, which we repair, may be why it gave up.
                        if service.shared.is_sound():
                            keeper.result()


def start_child_process() -> Service:
    """Set up a child process: it logs, and ends when its parent does, even if that is killed."""
    configure_logging()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    return Service(load_settings())


def report_started() -> None:
    """Tell the parent that this child works. If it ends after that, it is started again."""
    # Its input is a socket to the parent.
    with suppress(OSError):
        os.write(sys.stdin.fileno(), b".")


def configure_logging() -> None:
    """Log warnings and errors, each with its time."""
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    # These log each retry; the job or the poll reports the outcome.
    for name in ("urllib3", "huey.consumer"):
        logging.getLogger(name).setLevel(logging.CRITICAL)


def stop_process(process: subprocess.Popen[bytes]) -> None:
    """Ask a process to end, and kill it if it takes too long."""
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


class _Child:
    """One command, through all its restarts."""

    def __init__(self, service: Service, command: list[str]) -> None:
        self._service, self._command, self._name = service, command, command[0]
        self.has_started = False

    def keep_running(self, stop: threading.Event) -> None:
        ended_at = 0.0
        while True:
            code, message = None, f"{self._name} could not be run."
            with reported_once():
                code = self._run(stop)
                message = f"{self._name} ended with code {code}."
            if not self.has_started and code not in _KILLED:
                raise Problem(f"The backend cannot start: {message} The reason is printed above.")
            if stop.wait(_RESTART_SECONDS):
                return
            log.warning("%s Starting it again.", message)
            if time.time() - ended_at < _CRASH_LOOP_SECONDS:
                self._note_in_every_project(message)
            ended_at = time.time()

    def _note_in_every_project(self, message: str) -> None:
        """The child cannot say so itself, and commands would wait for it for ever."""
        with reported_once(), closing(self._service.shared.open_store()) as store:
            for project in store.projects.all():
                store.facts(project.id).note_outcome("round", message)

    def _run(self, stop: threading.Event) -> int:
        our_end, its_end = socket.socketpair()
        with (
            our_end,
            its_end,
            subprocess.Popen(
                [sys.executable, "-m", *self._command],
                stdin=its_end.fileno(),
                env=_ALLOCATOR | os.environ,
                start_new_session=True,  # So that Ctrl-C reaches it only through us.
            ) as process,
        ):
            while process.poll() is None and not stop.wait(_WATCH_SECONDS):
                self._hear_from(our_end)
            stop_process(process)
            self._hear_from(our_end)
            # A killed gunicorn leaves its worker behind, with the port.
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        return process.returncode

    def _hear_from(self, connection: socket.socket) -> None:
        with suppress(BlockingIOError):
            self.has_started |= bool(connection.recv(1, socket.MSG_DONTWAIT))


@contextmanager
def _running(children: list[_Child]) -> Iterator[list[Future[None]]]:
    stop = threading.Event()
    with ThreadPoolExecutor() as keepers:
        try:
            yield [keepers.submit(child.keep_running, stop) for child in children]
        finally:
            stop.set()


def _end_with_parent() -> None:
    # The parent never writes, so this returns only when its end of the pipe closes.
    with suppress(ConnectionResetError):
        os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)
