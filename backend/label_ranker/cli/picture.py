"""The flags that say where a command's picture goes."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from label_ranker.cli.file_options import Source
from label_ranker.cli.method import Command
from label_ranker.errors import Problem

_ENDINGS = (".png", ".svg", ".pdf")


def picture_options(kind: str) -> Callable[[Command], Command]:
    """Add the flags below `file_options`, and pass a checked path, or None, as `picture`."""

    def decorate(command: Command) -> Command:
        @click.option(
            "--plot",
            type=click.Path(dir_okay=False, writable=True, path_type=Path),
            help=f"Where the picture goes: {', '.join(_ENDINGS)}.  [default: ./FILE-{kind}.png]",
        )
        @click.option("--no-plot", is_flag=True, help="Draw no picture.")
        @wraps(command)
        def with_picture(source: Source, plot: Path | None, no_plot: bool, **others: Any) -> None:
            stem = Path(source.path.name.removesuffix(".gz")).stem
            path = plot or Path(f"{stem}-{kind}.png")
            picture = None if no_plot else check_picture_path(path, source.path)
            command(source=source, picture=picture, **others)

        return with_picture

    return decorate


def check_picture_path(path: Path, file: Path) -> Path:
    """Checked before the run, which may take minutes."""
    if path.exists() and path.samefile(file):
        raise Problem(f"The picture would overwrite {file.name}. Choose another --plot.")
    if path.suffix.lower() not in _ENDINGS:
        raise Problem(f"--plot must end in one of {', '.join(_ENDINGS)}; got {path.name}.")
    if not path.parent.is_dir():
        raise Problem(f"Cannot write {path}: there is no folder {path.parent}.")
    return path
