"""The FILE argument and the flags that say how to read it, for every command that takes a file."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from label_ranker.cli.common import progress_bar
from label_ranker.errors import Problem
from label_ranker.files.options import ReadOptions
from label_ranker.settings import load_settings

# The readers are imported where they are used, as pandas would slow `label-ranker --help`.
if TYPE_CHECKING:
    from label_ranker.files.contents import Contents
    from label_ranker.files.dataset import Dataset


@dataclass(frozen=True)
class Source:
    """A user's file, and how to read it."""

    path: Path
    options: ReadOptions
    text_features: str

    def load(self, need_labels: bool) -> "Dataset":
        contents = self.read()
        if need_labels and not contents.classes:
            raise Problem(
                f"{self.path.name} has no labelled rows, and this command needs them. "
                "Name the column that holds the classes with --label-column."
            )
        return self.encode(contents)

    def read(self) -> "Contents":
        from label_ranker.files.contents import read_contents

        contents = read_contents(self.path, self.options)
        for line in contents.summary():
            tell(line)
        return contents

    def encode(self, contents: "Contents") -> "Dataset":
        from label_ranker.features.encoders import Encoders
        from label_ranker.files.dataset import make_dataset

        encoder = None
        if any(contents.columns.texts):
            model = load_settings().text_model
            encoder, note = Encoders(model).choose(self.text_features)
            if note:
                tell(f"Using TF-IDF, because the sentence model {model} could not be loaded.")
        with progress_bar() as bar:
            task = bar.add_task("Encoding texts", total=None)
            return make_dataset(
                contents, encoder, lambda done, total: bar.update(task, completed=done, total=total)
            )


def tell(line: str) -> None:
    """Print on stderr, which leaves stdout to the result."""
    click.echo("".join(letter if letter.isprintable() else " " for letter in line), err=True)


def _separator(value: str) -> str:
    separator = {"tab": "\t", "\\t": "\t", "space": " "}.get(value, value)
    if len(separator) != 1 or separator in '"\r\n':
        raise ValueError(f"{value!r} is not one character, 'tab' or 'space'.")
    return separator


_PARAMETERS = [
    click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path)),
    click.option(
        "--label-column",
        metavar="NAME",
        help="The column with the classes.  [default: label, or a like name]",
    ),
    click.option("--no-labels", is_flag=True, help="No column holds labels, whatever its name."),
    click.option(
        "--unlabelled",
        multiple=True,
        metavar="VALUE",
        help="What marks a row with no label, besides an empty cell; can be repeated.  "
        "[default: NA, null, ? and the like]",
    ),
    click.option(
        "--use", multiple=True, metavar="COLUMN", help="Use only this column; can be repeated."
    ),
    click.option(
        "--ignore", multiple=True, metavar="COLUMN", help="Leave this column out; can be repeated."
    ),
    click.option(
        "--text-features",
        type=click.Choice(["sentences", "tfidf"]),
        default="sentences",
        show_default=True,
        help="Sentence vectors (English), or TF-IDF (any language, and faster).",
    ),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
    click.option(
        "--header-row",
        type=click.IntRange(0),
        metavar="N",
        help="The line with the column names; 0 if there is none.  [default: found]",
    ),
    click.option(
        "--separator", type=_separator, metavar="CHARACTER", help="[default: , ; | or tab, found]"
    ),
    click.option(
        "--decimal",
        type=click.Choice([".", ","]),
        help="The decimal mark, if the numbers do not show it.",
    ),
    click.option("--encoding", metavar="NAME", help="Such as cp1252.  [default: UTF-8, 16 or 32]"),
]


def file_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add FILE and its flags, and pass them to the command as one argument, `source`."""

    @wraps(command)
    def with_source(file: Path, text_features: str, **arguments: Any) -> None:
        options = ReadOptions(
            **{each.name: arguments.pop(each.name) for each in fields(ReadOptions)}
        )
        if options.no_labels and options.label_column is not None:
            raise click.UsageError("Give --label-column or --no-labels, not both.")
        command(source=Source(file, options, text_features), **arguments)

    for add in reversed(_PARAMETERS):
        add(with_source)
    return with_source
