"""The `label-ranker` command. A command's module is imported only when it runs, to start fast."""

from importlib import import_module
from typing import Any

import click

from label_ranker.errors import NO_MEMORY, Problem

# Each command's first sentence is repeated here, so that `--help` imports none of them.
_COMMANDS = {
    "demo": "Start a local Label Studio with a filled project, and the backend.",
    "serve": "Run the backend: its web server and its worker.",
    "worker": "Run one more worker, on any machine that reaches PostgreSQL and Redis.",
    "connect": "Take a project on, or change its options.",
    "credentials": "Print the logins for Label Studio's Settings > Model and the admin page.",
    "status": "Show the state of one project, or of all.",
    "queue": "Print the published order of open tasks, held ones included.",
    "retrain": "Retrain and reorder now, whatever the project's policy.",
    "export": "Write each task's data, label, confidence and votes.",
    "reopen": "Delete the annotations that were made from empty predictions.",
    "model": "Save the trained model, to predict on new data in Python.",
    "doctor": "Say what is wrong, and how to fix it.",
    "pause": "Serve tasks as before `connect`, and keep the ranking for later.",
    "disconnect": "Put a project back as it was.",
    "rank": "Write a file's rows in the order to label them.",
    "simulate": "Replay a labelled file, to see if ranking would save labels.",
    "advise": "Recommend an estimator and a similarity for a labelled file.",
}
# A command is the function of its name, in the module of its name unless it is listed here.
_SHARED_MODULES = {
    "serve": ["worker"],
    "connect": ["retrain", "pause", "disconnect"],
    "status": ["queue"],
    "export": ["model"],
    "doctor": ["credentials"],
    "simulate": ["advise"],
}


class _Commands(click.Group):
    """Imports each command when it is asked for, and prints a `Problem` as a plain error."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = next((m for m, names in _SHARED_MODULES.items() if cmd_name in names), cmd_name)
        command: click.Command = getattr(import_module(f"{__name__}.{module}"), cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Problem as problem:
            raise click.ClickException(str(problem)) from None
        except MemoryError:
            raise click.ClickException(NO_MEMORY) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="label-ranker")
def main() -> None:
    """Make a Label Studio project serve its most useful task next.

    Set LABEL_STUDIO_URL and LABEL_STUDIO_API_KEY, run `serve`, then `connect` a project.
    `rank`, `simulate` and `advise` work on a file, and need no server.
    """
