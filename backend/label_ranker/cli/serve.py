"""`label-ranker serve`"""

import threading

import click

from label_ranker.cli.common import open_service, say
from label_ranker.ports import check_port_is_free, host_and_port, local_address
from label_ranker.processes import WEB_SERVER, WORKER, running, until_stopped


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=9090, show_default=True, type=click.IntRange(1, 65535))
def serve(host: str, port: int) -> None:
    """Run the backend: its web server and its worker."""
    service = open_service()
    check_port_is_free(host, port)
    address = local_address(host, port)
    with (
        until_stopped(),
        running(service, address, [WEB_SERVER, host_and_port(host, port)], [WORKER]),
    ):
        say(f"Serving at {address} for the Label Studio at {service.label_studio.url}.")
        say(f"Data folder: {service.folder}")
        say("Next: `label-ranker connect PROJECT` in another terminal. Ctrl-C stops.")
        threading.Event().wait()
