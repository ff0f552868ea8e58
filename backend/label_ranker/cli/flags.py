"""The flags that several commands take, and those made from the table of options."""

from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import click

from label_ranker.options.checks import parse_options
from label_ranker.options.table import OPTIONS, Options

Command = Callable[..., None]

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
seed_option = click.option(
    "--seed",
    type=click.IntRange(0, 2**32 - 1),
    default=0,
    metavar="N",
    help="Fixes every random choice.",
    show_default=True,
)
workers_option = click.option(
    "--workers", type=click.IntRange(min=1), help="Processes to use.  [default: one a core]"
)


def output_option(help_text: str, *, required: bool = False) -> Callable[[Command], Command]:
    """Make the flag that names the file to write."""
    file = click.Path(dir_okay=False, path_type=Path)
    return click.option("--output", "-o", required=required, type=file, help=help_text)


def option_flags(names: Sequence[str]) -> Callable[[Command], Command]:
    """Add a flag for each of these options. The command gets those given, checked, as `options`."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_options(**arguments: Any) -> None:
            given = {name: value for name in names if (value := arguments.pop(name)) is not None}
            command(options=parse_options(given).model_dump(exclude_unset=True), **arguments)

        for name in reversed(names):
            _flag(name)(with_options)
        return with_options

    return decorate


def _flag(name: str) -> Callable[[Command], Command]:
    flag, field, entry = f"--{name.replace('_', '-')}", Options.model_fields[name], OPTIONS[name]
    text = entry.help + (f"  [default: {field.default}]" if field.default else "")
    if (kind := field.annotation) is bool:
        return click.option(f"{flag}/--no-{flag[2:]}", default=None, help=text)
    choice = click.Choice(get_args(kind)) if get_origin(kind) is Literal else None
    return click.option(flag, type=int if kind is int else choice, metavar=entry.metavar, help=text)
