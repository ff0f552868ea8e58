"""`label-ranker connect`"""

import time
from typing import Any

import click

from label_ranker.base.plurals import counted
from label_ranker.cli.common import say
from label_ranker.cli.option_flags import option_flags
from label_ranker.cli.projects import (
    backend_url_option,
    confirm,
    open_service,
    project_argument,
    say_proposal,
    yes_option,
)
from label_ranker.cli.waiting import wait_until, with_labels_judged
from label_ranker.insights.status import Status
from label_ranker.options.table import OPTIONS
from label_ranker.projects import connecting
from label_ranker.projects.proposals import propose_connection
from label_ranker.runtime.service import Service


@click.command()
@project_argument
@backend_url_option
@option_flags(list(OPTIONS))
@click.option("--revisit", is_flag=True, help="Apply --votes to finished tasks too, at your cost.")
@click.option("--keep-paused", is_flag=True, help="Change a paused project's options only.")
@yes_option
def connect(
    project_id: int,
    backend_url: str | None,
    yes: bool,
    revisit: bool,
    keep_paused: bool,
    options: dict[str, Any],
) -> None:
    """Take a project on, or change its options.

    Options that are left out keep their values. Returns once a ranking is live.
    """
    flags = {"yes": yes, "revisit": revisit, "keep_paused": keep_paused}
    connect_project(open_service(), project_id, options, backend_url, **flags)


def connect_project(
    service: Service,
    project_id: int,
    options: dict[str, Any],
    url: str | None,
    *,
    yes: bool,
    revisit: bool = False,
    keep_paused: bool = False,
) -> None:
    proposal, plan, url = propose_connection(
        service, project_id, options, url, revisit=revisit, keep_paused=keep_paused
    )
    say_proposal(proposal)
    say("The old values are saved, and `label-ranker disconnect` restores them.")
    confirm(yes, default=not plan.ends_prelabels_of)

    started = time.time()
    retrain = connecting.connect(service, plan, url, revisit=revisit)
    if plan.stays_paused:
        say(f"Saved. The project stays paused until `label-ranker connect {project_id}`.")
        return

    def is_live(status: Status) -> bool:
        is_reordered = retrain is None or status.retrains.published >= retrain
        # A large project goes live long before it is read, and its overlaps follow then.
        has_overlaps = not status.pending_overlaps or status.tasks_read < status.tasks
        is_served = status.state in ("live", "unreadable")
        is_ranked = status.state == "waiting" or (is_served and is_reordered)
        return is_ranked and (has_overlaps or revisit)

    status = wait_until(service, project_id, is_live, since=started)
    if status.state == "live":
        ranked = counted(status.ranked_tasks, "task is", "tasks are")
        say(f'Live: {ranked} ranked. Annotators press "Label All Tasks".')
        if status.retrains.published < 1 and status.ranked_tasks < status.open_tasks:
            say("The rest are being read and ranked; `label-ranker status` shows how far.")
    for note in with_labels_judged(service, status).notes:
        say(f"Note: {note}")
