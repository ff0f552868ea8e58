"""`label-ranker advise`"""

import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from label_ranker.cli.common import json_option, progress_bar, say
from label_ranker.cli.file_options import Source, file_options, tell
from label_ranker.cli.picture import picture_options
from label_ranker.errors import Problem

if TYPE_CHECKING:
    from label_ranker.reports.advice_report import AdviceReport


@click.command()
@file_options
@click.option("--seed", type=click.IntRange(min=0), default=0, help="Fixes every random choice.")
@click.option("--workers", type=click.IntRange(min=1), help="Processes.  [default: one a core]")
@picture_options("reliability")
@json_option
def advise(
    source: Source, seed: int, workers: int | None, picture: Path | None, as_json: bool
) -> None:
    """Recommend an estimator and a similarity for a file's labelled rows."""
    from label_ranker.reports.advice_json import advice_document
    from label_ranker.reports.advice_text import advice_lines

    try:
        report = _report(source, seed, workers)
    except ValueError as error:
        raise Problem(f"Cannot advise on {source.path.name}: {error}.") from None
    if as_json:
        click.echo(json.dumps(advice_document(report), allow_nan=False))
    else:
        for line in advice_lines(report):
            say(line)
    if picture:
        from label_ranker.reports.advice_picture import draw_reliability

        draw_reliability(report, picture)
        tell(f"The reliability plot is in {picture}")


def _report(source: Source, seed: int, workers: int | None) -> "AdviceReport":
    from label_ranker.cli.some_rows import class_numbers, features_of
    from label_ranker.reports.advice_report import AdviceReport
    from ranked_batch.advice import run

    contents = source.read()
    y = class_numbers(contents)
    rows = run.rows_to_use(y, seed)
    X = features_of(source, contents, rows)
    with progress_bar() as progress:
        bar = progress.add_task("Trying estimators and similarities", total=None)
        advice = run.advise(
            X,
            y[rows],
            seed=seed,
            workers=workers,
            progress=lambda done, total: progress.update(bar, completed=done, total=total),
        )
    return AdviceReport(source.path.name, y, contents.classes, replace(advice, rows=rows))
