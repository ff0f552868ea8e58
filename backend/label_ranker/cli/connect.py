"""`label-ranker connect`"""

import time
from collections.abc import Callable, Iterable, Iterator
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
from label_ranker.fitness import check_fitness
from label_ranker.labelling.describing import describe_config
from label_ranker.method import unused_options
from label_ranker.options import Options
from label_ranker.processes import serving_address
from label_ranker.service import Service
from label_ranker.serving import changes_to_serve
from label_ranker.status import Status
from label_ranker.voting.setting import Voting


def _option(
    name: str, text: str, **arguments: Any
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    field = Options.model_fields[name.replace("-", "_")]
    if "metavar" not in arguments and (choices := get_args(field.annotation)):
        arguments["type"] = click.Choice(choices)
    return click.option(f"--{name}", help=f"{text}  [default: {field.default}]", **arguments)


@click.command()
@project_argument
@backend_url_option
@method_options()
@_option("retrain", "live, every:N (labels), daily:HH:MM or manual.", metavar="WHEN")
@_option("depth", "How many tasks a retrain that is not live reorders.", type=int)
@_option("text-features", TEXT_FEATURES_HELP)
@click.option("--control", metavar="NAME", help="Learn only this question.  [default: all]")
@click.option(
    "--embedding-field",
    metavar="FIELD",
    help="Compare tasks by your own vectors, from this field of their data.",
)
@click.option(
    "--prelabel/--no-prelabel",
    default=None,
    help="Show annotators our model's answer.  [default: no]",
)
@_option(
    "votes",
    "People on each task: a number, adaptive (more only where the label is unsure) or project "
    "(as set in Label Studio).",
    metavar="N|adaptive",
)
@_option("most-votes", "The cap on a task's votes, for --votes adaptive.", type=int)
@click.option("--revisit", is_flag=True, help="Apply --votes to finished tasks too, at your cost.")
@yes_option
def connect(
    project_id: int,
    backend_url: str | None,
    yes: bool,
    revisit: bool,
    method: dict[str, Any],
    **options: Any,
) -> None:
    """Take a project on, or change its options.

    Options that are left out keep their values. Returns once a ranking is live.
    """
    changed = method | {name: value for name, value in options.items() if value is not None}
    connect_project(open_service(), project_id, changed, backend_url, yes=yes, revisit=revisit)


def connect_project(
    service: Service,
    project_id: int,
    options: dict[str, Any],
    url: str | None,
    *,
    yes: bool,
    revisit: bool = False,
) -> None:
    plan = connecting.plan_connection(service, project_id, options)
    config = check_fitness(service, plan)
    serving_address(service)
    voting = connecting.planned_voting(service, plan, revisit=revisit)
    registered = (
        plan.known and plan.backend and not service.settings.backend_url and plan.backend.url
    )
    url = url or registered or connecting.default_backend_url(service)

    say(f"Project {project_id}, {plan.remote.title!r}: {plan.remote.task_number:,} tasks.")
    for line in describe_config(config, has_scores=bool(plan.models.others)):
        say(line)
    say(f"Options: {plan.options.summary}.")
    for note in unused_options(plan.options.arguments):
        say(note)
    _describe_changes(plan, url, _voting_changes(plan, voting, revisit))
    confirm(yes, default=not plan.ends_prelabels_of)

    started = time.time()
    retrain = connecting.connect(service, plan, url, revisit=revisit)

    def is_live(status: Status) -> bool:
        is_reordered = retrain is None or status.retrains.published >= retrain
        # A large project goes live long before it is read, and its overlaps follow then.
        has_overlaps = not status.pending_overlaps or status.tasks_read < status.tasks
        is_ranked = status.state == "waiting" or (status.state == "live" and is_reordered)
        return is_ranked and (has_overlaps or revisit)

    status = wait_until(service, project_id, is_live, since=started)
    if status.state == "live":
        say(f'Live: {status.ranked_tasks:,} tasks are ranked. Annotators press "Label All Tasks".')
        if status.retrains.published < 1 and status.ranked_tasks < status.open_tasks:
            say("The rest are being read and ranked; `label-ranker status` shows how far.")
    for note in status.notes:
        say(f"Note: {note}")


def _describe_changes(plan: connecting.Plan, url: str, voting: Iterable[str]) -> None:
    say("In Label Studio, this will:")
    say(f"  - {'update our' if plan.backend else 'add an'} ML backend at {url}, and its webhook")
    say("  - keep one prediction on each ranked task; its score is its place in the order")
    changes = changes_to_serve(plan.remote.serving, shows_prelabels=plan.shows_prelabels)
    for name, (old, new) in changes.items():
        say(f"  - change {name} from {old!r} to {new!r}")
    if plan.ends_prelabels_of:
        say(
            f"  - END the pre-labels that the backend {plan.ends_prelabels_of!r} makes on demand. "
            "Only stored ones can be kept: see docs/prelabels.md."
        )
    if plan.options.prelabel:
        instead = "" if plan.copied_version is None else f", instead of {plan.copied_version!r}'s"
        say(f"  - show annotators our model's answers as pre-labels{instead}")
    elif plan.copied_version is not None:
        say(f"  - go on showing the pre-labels of {plan.copied_version!r}, copied into ours")
    for line in voting:
        say(f"  - {line}")
    say("The old values are saved, and `label-ranker disconnect` restores them.")


def _voting_changes(plan: connecting.Plan, voting: Voting | None, revisit: bool) -> Iterator[str]:
    now = plan.remote.maximum_annotations
    if voting is None:
        if plan.voting_before:
            yield "close the tasks that we reopened, and restore maximum_annotations"
        return
    if now != voting.maximum:
        yield f"change maximum_annotations from {now} to {voting.maximum}"
    if voting.votes == "adaptive":
        yield f"reopen a task whose label is unsure, for up to {plan.options.most_votes} votes"
    if voting.last_old_answer:
        yield "leave finished tasks finished (--revisit would get them more votes)"
    elif revisit:
        yield "reopen finished tasks that need more votes too"
