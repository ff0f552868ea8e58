"""The `rank` command: orders a file's rows for labelling, with no server."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from label_ranker.base.plurals import counted
from label_ranker.cli.flags import output_option, seed_option
from label_ranker.cli.input_file import InputFile, file_options
from label_ranker.cli.terminal import progress_of, tell
from label_ranker.errors import Problem
from label_ranker.options.checks import unused_options
from label_ranker.options.table import Scope, names_in

if TYPE_CHECKING:
    from label_ranker.files.dataset import Dataset

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@click.command()
@output_option("A .csv, .tsv, .xlsx, .json or .jsonl file.  [default: CSV on stdout]")
@click.option("--overwrite", is_flag=True, help="Replace the output file if it exists.")
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Write only the first N rows.")
@file_options(*names_in(Scope.RANKING))
@seed_option
def rank(
    source: InputFile, output: Path | None, overwrite: bool, limit: int | None, seed: int
) -> None:
    """Write a file's rows in the order to label them.

    FILE is CSV, TSV, Excel, JSON, JSON Lines or a Label Studio export. Rows that have a label are
    learnt from, and come last. Label some of the output and rank that for the next batch.
    """
    # Imported here, as pandas would slow `--help`.
    from label_ranker.files.rank_column import in_ranked_order
    from label_ranker.files.writing import as_delimited, check_output, write_table

    if output:
        check_output(output, source.path, overwrite=overwrite)
    dataset = source.read()
    tell(*unused_options(source.options))
    ranked = _best_rows(source, dataset, limit, seed)
    others = dataset.table.cells.index.difference(ranked)
    labelled = dataset.labels.index[dataset.labels != ""]
    table = in_ranked_order(dataset.table, ranked, others[:0] if limit else others, labelled)
    if output:
        write_table(table, output)
    else:
        _print(as_delimited(table))
    tell(*table.notes)
    outcome = f"Ranked {counted(len(ranked), 'row')}" + (f" into {output}." if output else ".")
    if len(others) and limit:
        left_out = counted(len(others), "row")
        outcome += f" --limit left out {left_out}, {len(labelled):,} of them labelled."
    elif len(others):
        outcome += " Labelled rows come last, with no rank."
    tell(outcome)


def _best_rows(source: InputFile, dataset: Dataset, limit: int | None, seed: int) -> Any:
    if dataset.unlabelled.empty:
        raise Problem(
            f"Every row of {source.path.name} has a label in {dataset.label_column!r}, so there "
            "is nothing to rank. Add --unlabelled VALUE if a value means no label, or --no-labels "
            "to rank all rows. Export from Label Studio with the tasks that have no annotation."
        )
    filled = dataset.rows[~dataset.labels.index.isin(dataset.blank)]
    learner = source.learner(dataset, filled, seed).knowing(dataset.snapshot)
    # As in a project: a skipped task would head every round, and a blank one tells nothing.
    last = dataset.skipped.union(dataset.unlabelled.intersection(dataset.blank))
    if len(last):
        tell(f"Rows that are blank or were skipped come after the other open ones: {len(last):,}.")
    with progress_of("Ranking"):
        try:
            ranked = learner.rank(limit)
        except Problem as problem:
            raise Problem(f"Cannot rank {source.path.name}: {problem}") from None
    return dataset.labels.index[ranked].append(last)[:limit]


def _print(text: str) -> None:
    # Users' text must not drive a terminal, but a pipe gets it unchanged.
    if sys.stdout.isatty():
        text = _CONTROLS.sub(" ", text.replace("\r\n", "\n"))
    click.echo(text.encode(errors="backslashreplace"), nl=False)
