"""`label-ranker simulate`"""

from typing import TYPE_CHECKING, Any

import click

from label_ranker.cli.common import progress_of, seed_option, tell, workers_option
from label_ranker.cli.file_options import file_options
from label_ranker.cli.report import Output, report_options
from label_ranker.cli.source import Source
from label_ranker.errors import Problem
from label_ranker.options.checks import parse_options, unused_options
from label_ranker.options.entry import Scope
from label_ranker.options.table import names_in

if TYPE_CHECKING:
    from label_ranker.files.dataset import Dataset
    from ranked_batch.simulation.run import Simulation

_COUNT = click.IntRange(min=1)


@click.command()
@file_options(*(name for name in names_in(Scope.RANKING) if name != "strategy"))
@click.option(
    "--strategy",
    "strategies",
    multiple=True,
    default=["auto"],
    metavar="NAME",
    help="What to compare with a random order. Repeat it, or use commas.  [default: auto]",
)
@click.option(
    "--judge",
    default="auto",
    metavar="NAME",
    help="The model that is trained and tested; any name that --estimator takes.  "
    "[default: logistic for text, trees for tables]",
)
@click.option("--budget", type=_COUNT, help="Labels in a run.  [default: 600, or the whole pool]")
@click.option("--batch", type=_COUNT, help="Labels a round.  [default: 25 for 600 labels]")
@click.option("--start", type=click.IntRange(min=0), default=0, help="Random labels to begin with.")
@click.option("--splits", type=click.IntRange(min=2), help="Runs of each strategy.  [default: 10]")
@click.option(
    "--pool-rows",
    type=_COUNT,
    help="The most rows to choose from.  [default: 5,000, or twice the budget]",
)
@click.option("--test-rows", type=_COUNT, help="Rows held out.  [default: a third, up to 2,000]")
@click.option(
    "--metric",
    type=click.Choice(["macro-f1", "accuracy"]),
    default="macro-f1",
    show_default=True,
    help="What the verdict and the phases go by.",
)
@seed_option
@workers_option
@report_options("simulation")
def simulate(
    source: Source,
    strategies: tuple[str, ...],
    judge: str,
    metric: str,
    workers: int | None,
    output: Output,
    **sizes: int | None,
) -> None:
    """Replay a labelled file, to see if ranking would save labels."""
    from label_ranker.reports.simulation_json import simulation_document
    from label_ranker.reports.simulation_picture import draw_simulation
    from label_ranker.reports.simulation_report import SimulationReport
    from label_ranker.reports.simulation_text import simulation_lines

    methods = _methods(strategies, source.options.rank_arguments)
    parse_options({"estimator": judge})
    given = {name: value for name, value in sizes.items() if value is not None}
    contents = source.read()
    try:
        simulation = _run(source, contents, methods, judge, workers, given)
    except ValueError as error:
        raise Problem(f"Cannot simulate {source.path.name}: {error}.") from None
    y, metric = contents.class_numbers, metric.replace("-", "_")
    report = SimulationReport(source.path.name, y, contents.classes, judge, metric, simulation)
    output.show(report, simulation_lines, simulation_document, draw_simulation)


def _run(
    source: Source,
    contents: "Dataset",
    methods: dict[str, dict[str, Any]],
    judge: str,
    workers: int | None,
    sizes: dict[str, Any],
) -> "Simulation":
    from ranked_batch.arrays import sample_rows
    from ranked_batch.simulation import run
    from ranked_batch.simulation.plan import make_plan

    y = contents.class_numbers
    plan = make_plan(y, **sizes)
    rows = plan.rows
    if contents.columns.text_fields and source.options.text_features != "tfidf":
        # Encoding costs more than simulating, so all splits share one sample.
        rows = rows[sample_rows(len(rows), plan.pool_rows + plan.test_rows, plan.seed)]
    X = source.matrix(contents, rows)
    sizes = sizes | {"pool_rows": plan.pool_rows, "test_rows": plan.test_rows}
    with progress_of("Simulating") as progress:
        return run.simulate(
            X, y[rows], methods, judge=judge, workers=workers, progress=progress, **sizes
        )


def _methods(strategies: tuple[str, ...], method: dict[str, Any]) -> dict[str, dict[str, Any]]:
    names = [name.strip() for listed in strategies for name in listed.split(",")]
    methods = {name: {"strategy": name, **method} for name in names if name != "random"}
    if not methods:
        raise Problem("random is the baseline and always runs. Name a --strategy to compare it to.")
    for options in methods.values():
        for note in unused_options(parse_options(options)):
            tell(note)
    return methods
