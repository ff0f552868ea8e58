"""What the commands share: the service, arguments and output."""

import sys

import click
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from label_ranker.errors import Problem
from label_ranker.service import Service
from label_ranker.settings import load_settings, web_address

PROJECT_ID = click.IntRange(1, 999_999_999)
project_argument = click.argument("project_id", metavar="PROJECT", type=PROJECT_ID)
yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask before changing it.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
backend_url_option = click.option(
    "--backend-url",
    type=web_address,
    metavar="URL",
    help="Where Label Studio finds this backend.  [default: where `serve` listens]",
)


def open_service() -> Service:
    return Service(load_settings())


def say(line: str = "") -> None:
    """Print a line that may quote users' text, which must not drive the terminal."""
    click.echo("".join(letter if letter.isprintable() else " " for letter in line))


def confirm(yes: bool) -> None:
    if yes:
        return
    try:
        agreed = click.confirm("Go ahead?", default=True)
    except click.Abort:
        if sys.stdin.isatty():
            raise
        raise Problem("Nothing was changed. Add --yes to go ahead without being asked.") from None
    if not agreed:
        raise Problem("Nothing was changed.")


def progress_bar() -> Progress:
    console = Console(stderr=True)
    return Progress(
        TextColumn("{task.description}"),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )
