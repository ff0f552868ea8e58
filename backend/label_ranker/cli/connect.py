"""`label-ranker connect`"""

import time
from collections.abc import Callable
from typing import Any, get_args

import click

from label_ranker import connecting
from label_ranker.cli.common import say
from label_ranker.cli.method import method_options
from label_ranker.cli.projects import (
    backend_url_option,
    confirm,
    open_service,
    project_argument,
    yes_option,
)
from label_ranker.cli.waiting import wait_until
from label_ranker.features.choices import TEXT_FEATURES_HELP
from label_ranker.label_studio.config import read_config
from label_ranker.method import unused_options
from label_ranker.options import Options
from label_ranker.processes import serving_address
from label_ranker.service import Service
from label_ranker.serving import changes_to_serve
from label_ranker.status import Status


def _option(
    name: str, text: str, **arguments: Any
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    field = Options.model_fields[name.replace("-", "_")]
    if choices := get_args(field.annotation):
        arguments["type"] = click.Choice(choices)
    return click.option(f"--{name}", help=f"{text}  [default: {field.default}]", **arguments)


@click.command()
@project_argument
@backend_url_option
@method_options()
@_option("retrain", "live, every:N (labels), daily:HH:MM or manual.", metavar="WHEN")
@_option("depth", "How many tasks a retrain that is not live reorders.", type=int)
@_option("text-features", TEXT_FEATURES_HELP)
@yes_option
def connect(
    project_id: int, backend_url: str | None, yes: bool, method: dict[str, Any], **options: Any
) -> None:
    """Take a project on, or change its options.

    Options that are left out keep their values. Returns once a ranking is live.
    """
    changed = method | {name: value for name, value in options.items() if value is not None}
    connect_project(open_service(), project_id, changed, backend_url, yes=yes)


def connect_project(
    service: Service, project_id: int, options: dict[str, Any], url: str | None, *, yes: bool
) -> None:
    plan = connecting.plan_connection(service, project_id, options)
    config = read_config(plan.remote.label_config)
    serving_address(service)
    registered = (
        plan.known and plan.backend and not service.settings.backend_url and plan.backend.url
    )
    url = url or registered or connecting.default_backend_url(service)

    say(f"Project {project_id}, {plan.remote.title!r}: {plan.remote.task_number:,} tasks.")
    say(f"Learns the question {config.question!r} from: {', '.join(config.fields)}.")
    say(f"Options: {plan.options.summary}.")
    for note in unused_options(plan.options.arguments):
        say(note)
    _describe_changes(plan, url)
    confirm(yes)

    started = time.time()
    retrain = connecting.connect(service, plan, url)

    def is_live(status: Status) -> bool:
        is_reordered = retrain is None or status.retrains.published >= retrain
        return status.state == "waiting" or (status.state == "live" and is_reordered)

    status = wait_until(service, project_id, is_live, since=started)
    if status.state == "live":
        say(f'Live: {status.ranked_tasks:,} tasks are ranked. Annotators press "Label All Tasks".')
        if status.retrains.published < 1 and status.ranked_tasks < status.open_tasks:
            say("The rest are being read and ranked; `label-ranker status` shows how far.")
    for note in status.notes:
        say(f"Note: {note}")


def _describe_changes(plan: connecting.Plan, url: str) -> None:
    say("In Label Studio, this will:")
    say(f"  - {'update our' if plan.backend else 'add an'} ML backend at {url}, and its webhook")
    say("  - keep one empty prediction on each ranked task; its score is its place in the order")
    changes = changes_to_serve(plan.remote.serving)
    for name, (old, new) in changes.items():
        say(f"  - change {name} from {old!r} to {new!r}")
    if changes and plan.original.show_collab_predictions and plan.original.model_version:
        say(f"  - stop showing annotators the pre-labels of {plan.original.model_version!r}")
    say("The old values are saved, and `label-ranker disconnect` restores them.")
