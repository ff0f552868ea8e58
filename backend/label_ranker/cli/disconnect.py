"""`label-ranker disconnect`"""

import click

from label_ranker import disconnecting
from label_ranker.cli.common import progress_bar, say
from label_ranker.cli.projects import confirm, open_service, project_argument, yes_option
from label_ranker.connecting import plan_connection
from label_ranker.label_studio.client import NoSuchProject
from label_ranker.store.projects import NotConnected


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
    try:
        plan = plan_connection(service, project_id, {})
    except NoSuchProject:
        if service.store.projects.find(project_id) is None:
            raise
        say(f"Label Studio no longer has project {project_id}. This will forget it here too.")
    else:
        if not (plan.known or plan.backend or purge):
            raise NotConnected(project_id)
        say(f"In project {project_id}, {plan.remote.title!r}, this will:")
        say("  - remove our ML backend and webhook")
        if not purge and disconnecting.forms_may_name_our_rows(service.label_studio, plan):
            say("  - remove our predictions from finished tasks; those on open tasks need --purge")
        else:
            say("  - remove our predictions")
        if voting := plan.voting_before:
            say("  - close the tasks that we reopened for more votes")
            if voting.original_maximum != voting.maximum:
                say(f"  - set maximum_annotations back to {voting.original_maximum}")
        for name, original in plan.original:
            if getattr(plan.remote, name) != original:
                say(f"  - set {name} back to {original!r}")
    confirm(yes)

    with progress_bar() as progress:
        bar = progress.add_task("Removing our predictions", total=None)
        removed = disconnecting.disconnect(
            service,
            project_id,
            purge=purge,
            progress=lambda done, total: progress.update(bar, completed=done, total=total),
        )
    say(f"Disconnected. {removed.predictions:,} of our predictions were removed.")
    if removed.left_on_open_tasks:
        say(
            f"{removed.left_on_open_tasks:,} stay, because someone may have their task open. "
            f"When nobody is labelling, run `label-ranker disconnect {project_id} --purge`."
        )
