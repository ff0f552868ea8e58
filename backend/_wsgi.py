"""What `label-studio-ml start backend` runs: the plugin's web server, and the worker."""

import os

import click
import psutil

from label_ranker.cli.live_project import open_service
from label_ranker.cli.serve import host_option, port_option, run_backend
from label_ranker.errors import Problem

PLUGIN_SERVER = "label_ranker.plugin"
LAUNCHER = "label-studio-ml"


@click.command()
@host_option
@port_option
def start(host: str, port: int) -> None:
    """Run the backend as a label-studio-ml plugin."""
    # Or importing the host would leave its cache.db in the working directory.
    os.environ["MODEL_DIR"] = str(open_service().folder)
    launcher = find_launcher()
    # The launcher passes no signal on, so its end is our request to stop.
    run_backend(PLUGIN_SERVER, host, port, lambda: launcher is not None and has_ended(launcher))


def find_launcher() -> psutil.Process | None:
    """Find the host's command. It starts us through a shell, which may stay in between."""
    for parent in psutil.Process().parents()[:2]:
        command = parent.as_dict(["cmdline"], ad_value=[])["cmdline"]
        if any(word.endswith(LAUNCHER) for word in command):
            return parent
    return None


def has_ended(process: psutil.Process) -> bool:
    """Tell if it has ended, even if its parent, awaiting our output, has not collected it."""
    try:
        return bool(process.status() == psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return True


if __name__ == "__main__":
    try:
        start(prog_name=f"{LAUNCHER} start backend")
    except Problem as problem:
        raise SystemExit(f"Error: {problem}") from None
