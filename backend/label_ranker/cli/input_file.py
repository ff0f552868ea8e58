"""The FILE of `rank`, `simulate` and `advise`: its flags, and reading it with progress shown.

Libraries are imported where they are used, so that a command's `--help` loads none of them.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

from label_ranker.cli.flags import Command, option_flags
from label_ranker.cli.terminal import progress_of, tell
from label_ranker.files.read_options import ReadOptions
from label_ranker.labelling.origins import ImportsAre
from label_ranker.options.table import Options, Scope, names_in

if TYPE_CHECKING:
    from label_ranker.files.dataset import Dataset
    from label_ranker.learning.learner import Learner
    from ranked_batch.arrays import Matrix, Rows

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@dataclass(frozen=True)
class InputFile:
    """The FILE of a command, how to read it, and the options to learn from it with."""

    path: Path
    reading: ReadOptions
    options: Options

    def read(self) -> Dataset:
        """Read the file, and tell the user what it holds."""
        from label_ranker.files.dataset import read_dataset

        dataset = read_dataset(self.path, self.reading)
        tell(*dataset.summary())
        return dataset

    def learner(self, dataset: Dataset, rows: Rows, seed: int = 0) -> Learner:
        """Make a learner of these rows, with no labels yet. A task's id is its row."""
        from label_ranker.features.cache import Cache
        from label_ranker.features.pipeline import Pipeline
        from label_ranker.learning.learner import Learner

        with progress_of("Encoding texts") as progress:
            encoded = Pipeline().encode_split(
                rows.tolist(), dataset.split.of_rows(rows), self.options, Cache(show=progress)
            )
            features = encoded.features()
        if encoded.note:
            tell(encoded.note)
        return Learner.from_features(features, dataset.config, self.options, seed=seed)

    def matrix(self, dataset: Dataset, rows: Rows) -> Matrix:
        """Give the features that a learner has for these rows, to replay their labels on."""
        if self.options.text_features != "tfidf":  # Sentence vectors for all could take minutes.
            return self.learner(dataset, rows).features.matrix
        return self.learner(dataset, dataset.rows).features.matrix[rows]


def _separator(value: str) -> str:
    separator = {"tab": "\t", "\\t": "\t", "space": " "}.get(value, value)
    if len(separator) != 1 or separator in '"\r\n':
        raise ValueError(f"{value!r} is not one character, 'tab' or 'space'.")
    return separator


_FORMAT_FLAGS = [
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
    click.option("--encoding", metavar="NAME", help="Such as cp1252.  [default: UTF-8, 16 or 32]"),
]
_PARAMETERS = [
    click.argument("file", type=EXISTING_FILE),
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
        "--decimal",
        type=click.Choice([".", ","]),
        help="The decimal mark, if the numbers do not show it.",
    ),
    click.option(
        "--imports",
        type=click.Choice(get_args(ImportsAre)),
        default="votes",
        show_default=True,
        help="What the imported annotations in a JSON export are, as for `connect`.",
    ),
    click.option(
        "--reviewer",
        "reviewers",
        multiple=True,
        metavar="ID",
        help="An account in a JSON export whose answer settles a task; can be repeated.",
    ),
    *_FORMAT_FLAGS,
]


def format_options(command: Command) -> Command:
    """Add only the flags for getting at a file's cells, under their names in `ReadOptions`."""
    for add in reversed(_FORMAT_FLAGS):
        add(command)
    return command


def file_options(*ranking_options: str) -> Callable[[Command], Command]:
    """Add FILE, its flags and those of these options. The command gets them all as `source`."""

    def decorate(command: Command) -> Command:
        @option_flags([*names_in(Scope.FILES), *ranking_options])
        @wraps(command)
        def with_source(file: Path, options: dict[str, Any], **arguments: Any) -> None:
            reading = ReadOptions(**{f.name: arguments.pop(f.name) for f in fields(ReadOptions)})
            if reading.no_labels and reading.label_column is not None:
                raise click.UsageError("Give --label-column or --no-labels, not both.")
            command(source=InputFile(file, reading, Options(**options)), **arguments)

        for add in reversed(_PARAMETERS):
            add(with_source)
        return with_source

    return decorate
