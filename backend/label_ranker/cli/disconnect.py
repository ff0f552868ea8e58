"""`label-ranker disconnect`"""

import click

from label_ranker.cli.common import progress_of, say
from label_ranker.cli.projects import (
    confirm,
    open_service,
    project_argument,
    say_proposal,
    yes_option,
)
from label_ranker.projects import disconnecting
from label_ranker.projects.leftovers import left_of, purge_hint
from label_ranker.projects.proposals import propose_disconnection


@click.command()
@project_argument
@click.option(
    "--purge",
    is_flag=True,
    help="Nobody is labelling: delete our predictions at once. An open form's submit can fail.",
)
@yes_option
def disconnect(project_id: int, purge: bool, yes: bool) -> None:
    """Put a project back as it was."""
    service = open_service()
    say_proposal(propose_disconnection(service, project_id, purge=purge))
    confirm(yes)
    with progress_of("Removing our predictions") as progress:
        disconnecting.disconnect(service, project_id, purge=purge, show=progress)
    say("Disconnected. Nothing of ours is left in the project.")
    if left := left_of(service, project_id):
        say(f"{left.note} {purge_hint(project_id)}" if left.predictions else left.note)
