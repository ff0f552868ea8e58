"""What `label-studio-ml start backend` runs: the plugin's web server, and the worker."""

import time

import click
import psutil  # type: ignore[import-untyped]

from label_ranker.cli.common import open_service, say
from label_ranker.errors import Problem
from label_ranker.ports import check_port_is_free, host_and_port, local_address
from label_ranker.processes import WORKER, running, until_stopped

PLUGIN_SERVER = "label_ranker.plugin"
LAUNCHER = "label-studio-ml"


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", "-p", default=9090, show_default=True, type=click.IntRange(1, 65535))
def start(host: str, port: int) -> None:
    """Run the backend as a label-studio-ml plugin."""
    launcher = find_launcher()
    service = open_service()
    check_port_is_free(host, port)
    address = local_address(host, port)
    with (
        until_stopped(),
        running(service, address, [PLUGIN_SERVER, host_and_port(host, port)], [WORKER]),
    ):
        say(f"Plugin serving at {address} for the Label Studio at {service.label_studio.url}.")
        say(f"Data folder: {service.folder}")
        say("Next: `label-ranker connect PROJECT` in another terminal. Ctrl-C stops.")
        # The launcher passes no signal on, so its end is our request to stop.
        while not (launcher and has_ended(launcher)):
            time.sleep(0.2)


def find_launcher() -> psutil.Process | None:
    """It starts us through a shell, which may or may not stay in between."""
    for parent in psutil.Process().parents()[:2]:
        command = parent.as_dict(["cmdline"], ad_value=[])["cmdline"]
        if any(word.endswith(LAUNCHER) for word in command):
            return parent
    return None


def has_ended(process: psutil.Process) -> bool:
    """Unlike `wait`, true before its parent collects it, which may await the end of our output."""
    try:
        return bool(process.status() == psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return True


if __name__ == "__main__":
    try:
        start(prog_name=f"{LAUNCHER} start backend")
    except Problem as problem:
        raise SystemExit(f"Error: {problem}") from None
