"""`label-ranker advise`"""

from dataclasses import replace

import click

from label_ranker.cli.common import progress_of, seed_option, workers_option
from label_ranker.cli.file_options import file_options
from label_ranker.cli.report import Output, report_options
from label_ranker.cli.source import Source
from label_ranker.errors import Problem


@click.command()
@file_options()
@seed_option
@workers_option
@report_options("reliability")
def advise(source: Source, seed: int, workers: int | None, output: Output) -> None:
    """Recommend an estimator and a similarity for a labelled file."""
    from label_ranker.reports.advice_json import advice_document
    from label_ranker.reports.advice_picture import draw_reliability
    from label_ranker.reports.advice_report import AdviceReport
    from label_ranker.reports.advice_text import advice_lines
    from ranked_batch.advice import run

    contents = source.read()
    y = contents.class_numbers
    try:
        rows = run.rows_to_use(y, seed)
        X = source.matrix(contents, rows)
        with progress_of("Trying estimators and similarities") as progress:
            advice = run.advise(X, y[rows], seed=seed, workers=workers, progress=progress)
    except ValueError as error:
        raise Problem(f"Cannot advise on {source.path.name}: {error}.") from None
    report = AdviceReport(source.path.name, y, contents.classes, replace(advice, rows=rows))
    output.show(report, advice_lines, advice_document, draw_reliability)
