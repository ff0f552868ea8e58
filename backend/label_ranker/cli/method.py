"""The flags that choose how rows are ranked, for every command that ranks."""

from collections.abc import Callable, Collection
from functools import wraps
from typing import Any

import click

from label_ranker.cli.common import Command
from label_ranker.options.ranking import Method, check_method


class _MethodOption(click.Option):
    """Looks the names up only when help is shown, as importing their tables takes a second."""

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        name = str(self.name)
        default = Method.model_fields[name].default
        self.help = f"{Method.help_for(name)}  [default: {default}]"
        return super().get_help_record(ctx)


def method_options(*, without: Collection[str] = ()) -> Callable[[Command], Command]:
    """Add the flags, and pass those that were given as one checked argument, `method`."""
    names = [name for name in Method.model_fields if name not in without]

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_method(**arguments: Any) -> None:
            given = {name: value for name in names if (value := arguments.pop(name)) is not None}
            check_method(given)
            command(method=Method(**given).model_dump(exclude_unset=True), **arguments)

        for name in reversed(names):
            flag = f"--{name.replace('_', '-')}"
            click.option(flag, cls=_MethodOption, metavar="NAME")(with_method)
        return with_method

    return decorate
