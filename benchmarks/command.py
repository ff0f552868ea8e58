"""What the benchmarks' commands share: their flags, and tables in Markdown."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import click

from label_ranker.cli.flags import Command

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)

benchmark = click.command(context_settings={"show_default": True})
data_folder_argument = click.argument("folder", metavar="DATA_FOLDER", type=FOLDER)


def tables_option(flag: str, names: Iterable[str]) -> Callable[[Command], Command]:
    """Passes the names as `wanted`: those given, or else all."""
    choices = list(names)
    return click.option(
        flag,
        "wanted",
        multiple=True,
        type=click.Choice(choices),
        default=choices,
        show_default="all",
        help="A table to compute; repeat it for more.",
    )


def markdown(header: Iterable[str], rows: Iterable[Iterable[str]]) -> Iterator[str]:
    names = list(header)
    yield f"| {' | '.join(names)} |"
    yield f"{'|---' * len(names)}|"
    for row in rows:
        yield f"| {' | '.join(row)} |"


def print_table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> None:
    """Each row as soon as it is measured."""
    for line in markdown(header, rows):
        click.echo(line)
    click.echo()
