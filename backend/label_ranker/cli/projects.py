"""What the commands for live projects share: the service, their arguments and asking first."""

import sys
from collections.abc import Callable
from typing import Any

import click

from label_ranker.base.settings import load_settings, web_address
from label_ranker.cli.common import Command, say
from label_ranker.errors import Problem
from label_ranker.options.table import Options
from label_ranker.projects.previews import Proposal
from label_ranker.runtime.service import Service

PROJECT_ID = click.IntRange(1, 999_999_999)
project_argument = click.argument("project_id", metavar="PROJECT", type=PROJECT_ID)
yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask before changing it.")
backend_url_option = click.option(
    "--backend-url",
    type=web_address,
    metavar="URL",
    help="Where Label Studio finds this backend.  [default: where `serve` listens]",
)


def project_option(name: str, **arguments: Any) -> Callable[[Command], Command]:
    """The flag for one of a project's options. It is None if it is not given."""
    field = Options.model_fields[name]
    flag, text = f"--{name.replace('_', '-')}", Options.help_for(name)
    if field.annotation is bool:
        return click.option(f"{flag}/--no-{flag[2:]}", default=None, help=text)
    default = f"  [default: {field.default}]" if field.default else ""
    return click.option(flag, help=text + default, **arguments)


def open_service() -> Service:
    return Service(load_settings())


def say_proposal(proposal: Proposal) -> None:
    for fact in proposal.facts:
        say(fact)
    say("In Label Studio, this will:")
    for change in proposal.changes:
        say(f"  - {change}")


def confirm(yes: bool, *, default: bool = True) -> None:
    if yes:
        return
    try:
        agreed = click.confirm("Go ahead?", default=default)
    except click.Abort:
        if sys.stdin.isatty():
            raise
        raise Problem("Nothing was changed. Add --yes to go ahead without being asked.") from None
    if not agreed:
        raise Problem("Nothing was changed.")
