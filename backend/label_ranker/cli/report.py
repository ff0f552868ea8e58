"""The flags that say how a command gives its report: as text or JSON, and as a picture."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

import click

from label_ranker.cli.common import Command, json_option, say, tell
from label_ranker.cli.source import Source
from label_ranker.errors import Problem

_ENDINGS = (".png", ".svg", ".pdf")

Report = TypeVar("Report")


@dataclass(frozen=True)
class Output:
    as_json: bool
    picture: Path | None

    def show(
        self,
        report: Report,
        lines: Callable[[Report], Iterable[str]],
        document: Callable[[Report], dict[str, Any]],
        draw: Callable[[Report, Path], None],
    ) -> None:
        if self.as_json:
            click.echo(json.dumps(document(report), allow_nan=False))
        else:
            for line in lines(report):
                say(line)
        if self.picture:
            draw(report, self.picture)
            tell(f"The picture is in {self.picture}")


def report_options(kind: str) -> Callable[[Command], Command]:
    """Add the flags below `file_options`, and pass them as one checked argument, `output`."""

    def decorate(command: Command) -> Command:
        @click.option(
            "--plot",
            type=click.Path(dir_okay=False, writable=True, path_type=Path),
            help=f"Where the picture goes: {', '.join(_ENDINGS)}.  [default: ./FILE-{kind}.png]",
        )
        @click.option("--no-plot", is_flag=True, help="Draw no picture.")
        @json_option
        @wraps(command)
        def with_output(
            source: Source, plot: Path | None, no_plot: bool, as_json: bool, **others: Any
        ) -> None:
            stem = Path(source.path.name.removesuffix(".gz")).stem
            path = plot or Path(f"{stem}-{kind}.png")
            picture = None if no_plot else _checked(path, source.path)
            command(source=source, output=Output(as_json, picture), **others)

        return with_output

    return decorate


def _checked(path: Path, file: Path) -> Path:
    """Checked before the run, which may take minutes."""
    if path.exists() and path.samefile(file):
        raise Problem(f"The picture would overwrite {file.name}. Choose another --plot.")
    if path.suffix.lower() not in _ENDINGS:
        raise Problem(f"--plot must end in one of {', '.join(_ENDINGS)}; got {path.name}.")
    if not path.parent.is_dir():
        raise Problem(f"Cannot write {path}: there is no folder {path.parent}.")
    return path
