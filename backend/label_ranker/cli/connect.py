"""The commands that change what a project serves: `connect`, `retrain`, `pause`, `disconnect`."""

import time
from collections.abc import Callable
from typing import Any

import click

from label_ranker.base.plurals import counted
from label_ranker.cli.flags import option_flags
from label_ranker.cli.live_project import (
    backend_url_option,
    confirm,
    open_service,
    project_argument,
    yes_option,
)
from label_ranker.cli.terminal import progress_bar, progress_of, say
from label_ranker.errors import Problem
from label_ranker.insights.status import Status, project_status
from label_ranker.options.table import OPTIONS
from label_ranker.projects import connecting, disconnecting, pausing
from label_ranker.projects.leftovers import left_of, purge_hint
from label_ranker.projects.proposals import Proposal, propose_connection, propose_disconnection
from label_ranker.runtime.service import Service

_POLL_SECONDS = 0.25  # How often progress is read: often enough for a bar to look alive.
_REVIEW_SECONDS = 20  # The longest that `connect` waits for notes on the model. Set by judgement.


@click.command()
@project_argument
@backend_url_option
@option_flags(list(OPTIONS))
@click.option("--revisit", is_flag=True, help="Apply --votes to finished tasks too, at your cost.")
@click.option("--keep-paused", is_flag=True, help="Change a paused project's options only.")
@yes_option
def connect(project_id: int, backend_url: str | None, **choices: Any) -> None:
    """Take a project on, or change its options.

    Options that are left out keep their values. Returns once a ranking is live.
    """
    connect_project(open_service(), project_id, choices.pop("options"), backend_url, **choices)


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
    """Show what will change, ask, connect, and wait until the order is live."""
    proposal, plan, url = propose_connection(
        service, project_id, options, url, revisit=revisit, keep_paused=keep_paused
    )
    _say_proposal(proposal)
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

    status = _wait_until(service, project_id, is_live, since=started)
    if status.state == "live":
        ranked = counted(status.ranked_tasks, "task is", "tasks are")
        say(f'Live: {ranked} ranked. Annotators press "Label All Tasks".')
        if status.retrains.published < 1 and status.ranked_tasks < status.open_tasks:
            say("The rest are being read and ranked; `label-ranker status` shows how far.")
    for note in _with_labels_judged(service, status).notes:
        say(f"Note: {note}")


@click.command()
@project_argument
@click.option("--wait", is_flag=True, help="Return once it is published; fail if the job does.")
def retrain(project_id: int, wait: bool) -> None:
    """Retrain and reorder now, whatever the project's policy."""
    service = open_service()
    service.shared.serving_address()
    started = time.time()
    number = service.request_retrain(project_id)
    if not wait:
        say(f"Retraining. `label-ranker status {project_id}` shows how far it is.")
        return
    status = _wait_until(service, project_id, lambda s: s.retrains.published >= number, started)
    say(f"Retrained on {counted(status.labelled_tasks, 'label')}; the new order is published.")


@click.command()
@project_argument
def pause(project_id: int) -> None:
    """Serve tasks as before `connect`, and keep the ranking for later."""
    with progress_of("Restoring overlaps") as progress:
        pausing.pause(open_service(), project_id, progress)
    say(f"Paused. `label-ranker connect {project_id}` resumes it.")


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
    _say_proposal(propose_disconnection(service, project_id, purge=purge))
    confirm(yes)
    with progress_of("Removing our predictions") as progress:
        disconnecting.disconnect(service, project_id, purge=purge, show=progress)
    say("Disconnected. Nothing of ours is left in the project.")
    if left := left_of(service, project_id):
        say(f"{left.note} {purge_hint(project_id)}" if left.predictions else left.note)


def _wait_until(
    service: Service, project_id: int, is_done: Callable[[Status], bool], since: float
) -> Status:
    """Show progress until `is_done`. Fail if a job fails after `since`, or if none can run."""
    with progress_bar() as progress:
        bar = progress.add_task("Starting")
        while True:
            project = service.store.projects.get(project_id)
            status = project_status(service.store, service.shared, project_id)
            if is_done(status):
                return status
            if project.error and project.failed_at > since:
                raise Problem(project.error)
            if status.state in ("paused", "disconnecting"):
                raise Problem(status.notes[0])
            service.shared.serving_address()
            if status.state == "stopped":
                progress.update(bar, description="Waiting for the worker, which does not answer")
            elif job := status.job:
                progress.update(bar, description=job.step, completed=job.done, total=job.total)
            time.sleep(_POLL_SECONDS)


def _with_labels_judged(service: Service, status: Status) -> Status:
    """Wait a little for the model to be tried on the labels so far, as the notes tell of that."""
    deadline = time.monotonic() + _REVIEW_SECONDS
    # A large project is live long before all of it is encoded, and is not judged until then.
    is_encoded = status.retrains.published or status.state == "waiting"
    while is_encoded and status.labelled_tasks and time.monotonic() < deadline:
        if status.learning.is_up_to_date or status.error:
            break
        time.sleep(_POLL_SECONDS)
        status = project_status(service.store, service.shared, status.project_id)
    return status


def _say_proposal(proposal: Proposal) -> None:
    changes = (f"  - {change}" for change in proposal.changes)
    say(*proposal.facts, "In Label Studio, this will:", *changes)
