"""The `label-ranker` command. A command's module is imported only when it runs, to start fast."""

from importlib import import_module
from typing import Any

import click

from label_ranker.errors import Problem

_COMMANDS = (
    "demo",
    "serve",
    "worker",
    "connect",
    "credentials",
    "status",
    "queue",
    "retrain",
    "export",
    "reopen",
    "model",
    "doctor",
    "pause",
    "disconnect",
    "rank",
    "simulate",
    "advise",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Problem as problem:
            raise click.ClickException(str(problem)) from None
        except MemoryError:
            raise click.ClickException(
                "There is not enough memory for this. Use a part of the data, or allow more memory."
            ) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="label-ranker")
def main() -> None:
    """Make a Label Studio project serve its most useful task next.

    Set LABEL_STUDIO_URL and LABEL_STUDIO_API_KEY, run `serve`, then `connect` a project.
    `rank`, `simulate` and `advise` work on a file, and need no server.
    """
