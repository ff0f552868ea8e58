"""`label-ranker rank`"""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from label_ranker.base.plurals import counted
from label_ranker.cli.common import progress_of, seed_option, tell
from label_ranker.cli.file_options import file_options
from label_ranker.cli.source import Source
from label_ranker.errors import Problem
from label_ranker.options.checks import unused_options
from label_ranker.options.entry import Scope
from label_ranker.options.table import names_in

if TYPE_CHECKING:
    from label_ranker.files.dataset import Dataset

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@click.command()
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A .csv, .tsv, .xlsx, .json or .jsonl file.  [default: CSV on stdout]",
)
@click.option("--overwrite", is_flag=True, help="Replace the output file if it exists.")
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Write only the first N rows.")
@file_options(*names_in(Scope.RANKING))
@seed_option
def rank(
    source: Source, output: Path | None, overwrite: bool, limit: int | None, seed: int
) -> None:
    """Write a file's rows in the order to label them.

    FILE is CSV, TSV, Excel, JSON, JSON Lines or a Label Studio export. Rows that have a label are
    learnt from, and come last. Label some of the output and rank that for the next batch.
    """
    # Imported here, as pandas would slow `label-ranker --help`.
    from label_ranker.files.rank_column import in_ranked_order
    from label_ranker.files.writing import as_delimited, check_output, write_table

    if output:
        check_output(output, source.path, overwrite=overwrite)
    contents = source.read()
    for note in unused_options(source.options):
        tell(note)
    ranked = _best_rows(source, contents, limit, seed)
    others = contents.table.cells.index.difference(ranked)
    labelled = contents.labels.index[contents.labels != ""]
    table = in_ranked_order(contents.table, ranked, others[:0] if limit else others, labelled)
    if output:
        write_table(table, output)
    else:
        _print(as_delimited(table))
    for note in table.notes:
        tell(note)
    tell(_outcome(len(ranked), len(others), len(labelled), limit, output))


def _best_rows(source: Source, contents: "Dataset", limit: int | None, seed: int) -> Any:
    if contents.unlabelled.empty:
        raise Problem(
            f"Every row of {source.path.name} has a label in {contents.label_column!r}, so there "
            "is nothing to rank. Add --unlabelled VALUE if a value means no label, or --no-labels "
            "to rank all rows. Export from Label Studio with the tasks that have no annotation."
        )
    filled = contents.rows[~contents.labels.index.isin(contents.blank)]
    learner = source.learner(contents, filled, seed).knowing(contents.snapshot)
    # As in a project: a skipped task would head every round, and a blank one tells nothing.
    last = contents.skipped.union(contents.unlabelled.intersection(contents.blank))
    if len(last):
        tell(f"Rows that are blank or were skipped come after the other open ones: {len(last):,}.")
    with progress_of("Ranking"):
        try:
            ranked = learner.rank(limit)
        except Problem as problem:
            raise Problem(f"Cannot rank {source.path.name}: {problem}") from None
    return contents.labels.index[ranked].append(last)[:limit]


def _print(text: str) -> None:
    # Users' text must not drive a terminal, but a pipe gets it unchanged.
    if sys.stdout.isatty():
        text = _CONTROLS.sub(" ", text.replace("\r\n", "\n"))
    click.echo(text.encode(errors="backslashreplace"), nl=False)


def _outcome(
    ranked: int, others: int, labelled: int, limit: int | None, output: Path | None
) -> str:

    done = f"Ranked {counted(ranked, 'row')}" + (f" into {output}." if output else ".")
    if not others:
        return done
    if limit:
        return f"{done} --limit left out {counted(others, 'row')}, {labelled:,} of them labelled."
    return f"{done} Labelled rows come last, with no rank."
