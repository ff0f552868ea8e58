"""The commands that run the backend's processes: `serve` and `worker`."""

import threading
from collections.abc import Callable

import click

from label_ranker.base.ports import check_port_is_free, host_and_port, local_address
from label_ranker.cli.live_project import open_service
from label_ranker.cli.terminal import say
from label_ranker.projects.doctor import check_access
from label_ranker.runtime.service import Service
from label_ranker.runtime.supervisor import WEB_SERVER, WORKER, supervise, until_stopped

host_option = click.option(
    "--host", default="127.0.0.1", show_default=True, help="The address to listen on."
)
port_option = click.option(
    "--port", "-p", default=9090, show_default=True, type=click.IntRange(1, 65535)
)


@click.command()
@host_option
@port_option
@click.option("--no-worker", is_flag=True, help="Leave the jobs to `label-ranker worker`.")
def serve(host: str, port: int, no_worker: bool) -> None:
    """Run the backend: its web server and its worker."""
    run_backend(WEB_SERVER, host, port, lambda: False, has_worker=not no_worker)


@click.command()
def worker() -> None:
    """Run one more worker, on any machine that reaches PostgreSQL and Redis."""
    service = open_service()

    def introduce() -> None:
        say(f"Working for the Label Studio at {service.label_studio.url}. Ctrl-C stops.")
        _warn_without_access(service)

    with until_stopped():
        supervise(service, None, [[WORKER]], introduce, should_stop=lambda: False)


def run_backend(
    web_module: str, host: str, port: int, should_stop: Callable[[], bool], has_worker: bool = True
) -> None:
    """Run the web server of this module, and a worker, until Ctrl-C or `should_stop`."""
    service = open_service()
    check_port_is_free(host, port)
    address = local_address(host, port)

    def introduce() -> None:
        say(f"Serving at {address} for the Label Studio at {service.label_studio.url}.")
        is_shared = service.settings.database_url
        say("Store: PostgreSQL" if is_shared else f"Data folder: {service.folder}")
        say(f"Admin page: {address}/admin (`label-ranker credentials` prints its login)")
        say("Connect a project there, or with `label-ranker connect PROJECT`. Ctrl-C stops.")
        _warn_without_access(service)

    commands = [[web_module, host_and_port(host, port)]] + [[WORKER]] * has_worker
    with until_stopped():
        supervise(service, address, commands, introduce, should_stop)


def _warn_without_access(service: Service) -> None:
    """Warn if Label Studio cannot be used. It may be starting too, or slow to say no."""

    def check() -> None:
        if problem := check_access(service).problem:
            say(f"Warning: {problem}")

    threading.Thread(target=check, daemon=True).start()
