"""How commands print, and show progress."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from label_ranker.reports.text import printable


def say(*lines: str) -> None:
    """Print each line on stdout, without any character that could drive a terminal."""
    for line in lines:
        click.echo(printable(line))


def tell(*lines: str) -> None:
    """Like `say`, on stderr, which leaves stdout to the result."""
    for line in lines:
        click.echo(printable(line), err=True)


def progress_bar() -> Progress:
    """Make a bar on stderr, which shows only in a terminal and goes when it is done."""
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


@contextmanager
def progress_of(description: str) -> Iterator[Callable[[int, int], None]]:
    """Show one bar, which is moved by calling it with the steps done and the steps in all."""
    with progress_bar() as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
