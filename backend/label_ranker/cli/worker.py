"""`label-ranker worker`"""

import click

from label_ranker.cli.common import say
from label_ranker.cli.projects import open_service
from label_ranker.cli.serve import warn_without_access
from label_ranker.runtime.supervisor import WORKER, supervise, until_stopped


@click.command()
def worker() -> None:
    """Run one more worker, on any machine that reaches PostgreSQL and Redis."""
    service = open_service()

    def introduce() -> None:
        say(f"Working for the Label Studio at {service.label_studio.url}. Ctrl-C stops.")
        warn_without_access(service)

    with until_stopped():
        supervise(service, None, [[WORKER]], introduce, should_stop=lambda: False)
