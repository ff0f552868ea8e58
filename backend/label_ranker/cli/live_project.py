"""What the commands for live projects share: the service, their arguments and asking first."""

import sys
from typing import TYPE_CHECKING

import click

from label_ranker.base.settings import load_settings, web_address
from label_ranker.errors import Problem

if TYPE_CHECKING:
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


def open_service() -> Service:
    """Make the service from the environment's settings."""
    from label_ranker.runtime.service import Service  # It would slow `--help`.

    return Service(load_settings())


def confirm(yes: bool, *, default: bool = True) -> None:
    """Ask whether to go ahead, unless `yes`, and raise a `Problem` if not."""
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
