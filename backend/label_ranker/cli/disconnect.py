"""`label-ranker disconnect`"""

import click

from label_ranker import disconnecting
from label_ranker.cli.common import progress_of, say
from label_ranker.cli.projects import (
    confirm,
    open_service,
    project_argument,
    say_proposal,
    yes_option,
)
from label_ranker.proposals import propose_disconnection


@click.command()
@project_argument
@click.option(
    "--purge",
    is_flag=True,
    help="Also delete our predictions on tasks that someone may have open. Their submit can fail.",
)
@yes_option
def disconnect(project_id: int, purge: bool, yes: bool) -> None:
    """Put a project back as it was."""
    service = open_service()
    say_proposal(propose_disconnection(service, project_id, purge=purge))
    confirm(yes)
    with progress_of("Removing our predictions") as progress:
        removed = disconnecting.disconnect(service, project_id, purge=purge, show=progress)
    say(f"Disconnected. {removed.predictions:,} of our predictions were removed.")
    if removed.left_on_open_tasks:
        say(
            f"{removed.left_on_open_tasks:,} stay, because someone may have their task open. "
            f"When nobody is labelling, run `label-ranker disconnect {project_id} --purge`."
        )
