"""`label-ranker simulate`"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from label_ranker.cli.common import json_option, progress_bar, say
from label_ranker.cli.file_options import Source, file_options, tell
from label_ranker.cli.method import method_options
from label_ranker.cli.picture import picture_options
from label_ranker.errors import Problem
from label_ranker.method import check_method, unused_options

if TYPE_CHECKING:
    from label_ranker.files.contents import Contents
    from ranked_batch.arrays import Rows
    from ranked_batch.simulation.run import Simulation

_COUNT = click.IntRange(min=1)


@click.command()
@file_options
@click.option(
    "--strategy",
    "strategies",
    multiple=True,
    default=["auto"],
    metavar="NAME",
    help="What to compare with a random order. Repeat it, or use commas.  [default: auto]",
)
@method_options(without=["strategy"])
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
@click.option("--pool-rows", type=_COUNT, help="The most rows to choose from.  [default: 5,000]")
@click.option("--test-rows", type=_COUNT, help="Rows held out.  [default: a third, up to 2,000]")
@click.option(
    "--metric",
    type=click.Choice(["macro-f1", "accuracy"]),
    default="macro-f1",
    show_default=True,
    help="What the verdict and the phases go by.",
)
@click.option("--seed", type=click.IntRange(min=0), default=0, help="Fixes every random choice.")
@click.option("--workers", type=_COUNT, help="Processes to use.  [default: one a core]")
@picture_options("simulation")
@json_option
def simulate(
    source: Source,
    strategies: tuple[str, ...],
    method: dict[str, Any],
    judge: str,
    metric: str,
    workers: int | None,
    picture: Path | None,
    as_json: bool,
    **sizes: int | None,
) -> None:
    """Replay a labelled file, to see whether ranking would save labels."""
    from label_ranker.reports.simulation_json import simulation_document
    from label_ranker.reports.simulation_report import SimulationReport
    from label_ranker.reports.simulation_text import simulation_lines

    methods = _methods(strategies, method)
    check_method({"estimator": judge})
    given = {name: value for name, value in sizes.items() if value is not None}
    contents = source.read()
    try:
        y, simulation = _run(source, contents, methods, judge, workers, given)
    except ValueError as error:
        raise Problem(f"Cannot simulate {source.path.name}: {error}.") from None
    report = SimulationReport(
        source.path.name, y, contents.classes, judge, metric.replace("-", "_"), simulation
    )
    if as_json:
        click.echo(json.dumps(simulation_document(report), allow_nan=False))
    else:
        for line in simulation_lines(report):
            say(line)
    if picture:
        from label_ranker.reports.simulation_picture import draw_simulation

        draw_simulation(report, picture)
        tell(f"The curves are in {picture}")


def _run(
    source: Source,
    contents: "Contents",
    methods: dict[str, dict[str, Any]],
    judge: str,
    workers: int | None,
    sizes: dict[str, Any],
) -> tuple["Rows", "Simulation"]:
    """The whole file's class numbers, and the simulation of the rows that are used."""
    from label_ranker.cli.some_rows import class_numbers, features_of
    from ranked_batch.arrays import sample_rows
    from ranked_batch.simulation import run
    from ranked_batch.simulation.plan import make_plan

    y = class_numbers(contents)
    plan = make_plan(y, **sizes)
    rows = plan.rows
    if contents.columns.text_fields and source.text_features == "sentences":
        # Encoding costs more than simulating, so all splits share one sample.
        rows = rows[sample_rows(len(rows), plan.pool_rows + plan.test_rows, plan.seed)]
    X = features_of(source, contents, rows)
    with progress_bar() as progress:
        bar = progress.add_task("Simulating")
        return y, run.simulate(
            X,
            y[rows],
            methods,
            judge=judge,
            workers=workers,
            progress=lambda done, total: progress.update(bar, completed=done, total=total),
            **sizes | {"pool_rows": plan.pool_rows, "test_rows": plan.test_rows},
        )


def _methods(strategies: tuple[str, ...], method: dict[str, Any]) -> dict[str, dict[str, Any]]:
    names = [name.strip() for listed in strategies for name in listed.split(",")]
    methods = {name: {"strategy": name, **method} for name in names if name != "random"}
    if not methods:
        raise Problem("random is the baseline and always runs. Name a --strategy to compare it to.")
    for options in methods.values():
        check_method(options)
        for note in unused_options(options):
            tell(note)
    return methods
