"""The commands that replay a labelled file and report on it: `simulate` and `advise`."""

import json
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial, wraps
from pathlib import Path
from typing import Any

import click

from label_ranker.cli.flags import Command, json_option, seed_option, workers_option
from label_ranker.cli.input_file import InputFile, file_options
from label_ranker.cli.terminal import progress_of, say, tell
from label_ranker.errors import Problem
from label_ranker.options.checks import parse_options, unused_options
from label_ranker.options.table import Scope, names_in

_COUNT = click.IntRange(min=1)
_ENDINGS = (".png", ".svg", ".pdf")


def _report_flags(kind: str) -> Callable[[Command], Command]:
    """Add the flags for the report. The command gets `as_json` and a checked `picture`."""

    def decorate(command: Command) -> Command:
        @click.option(
            "--plot",
            type=click.Path(dir_okay=False, writable=True, path_type=Path),
            help=f"Where the picture goes: {', '.join(_ENDINGS)}.  [default: ./FILE-{kind}.png]",
        )
        @click.option("--no-plot", is_flag=True, help="Draw no picture.")
        @json_option
        @wraps(command)
        def with_picture(source: InputFile, plot: Path | None, no_plot: bool, **rest: Any) -> None:
            path = plot or Path(f"{Path(source.path.name.removesuffix('.gz')).stem}-{kind}.png")
            command(source=source, picture=None if no_plot else _checked(path, source.path), **rest)

        return with_picture

    return decorate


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
@_report_flags("simulation")
def simulate(
    source: InputFile,
    strategies: tuple[str, ...],
    judge: str,
    metric: str,
    workers: int | None,
    as_json: bool,
    picture: Path | None,
    **sizes: int | None,
) -> None:
    """Replay a labelled file, to see if ranking would save labels."""
    # Imported here, as scikit-learn and Matplotlib would slow `--help`.
    from label_ranker.reports.simulation_picture import draw_simulation
    from label_ranker.reports.simulation_report import SimulationReport
    from label_ranker.reports.simulation_text import simulation_lines
    from ranked_batch.arrays import sample_rows
    from ranked_batch.simulation import run
    from ranked_batch.simulation.plan import make_plan

    methods = _methods(strategies, source.options.rank_arguments)
    parse_options({"estimator": judge})
    given: dict[str, Any] = {name: value for name, value in sizes.items() if value is not None}
    dataset = source.read()
    y, metric = dataset.class_numbers, metric.replace("-", "_")
    try:
        plan = make_plan(y, **given)
        rows = plan.rows
        if dataset.split.layout.text_fields and source.options.text_features != "tfidf":
            # Encoding costs more than simulating, so all splits share one sample.
            rows = rows[sample_rows(len(rows), plan.pool_rows + plan.test_rows, plan.seed)]
        X = source.matrix(dataset, rows)
        given |= {"pool_rows": plan.pool_rows, "test_rows": plan.test_rows, "workers": workers}
        with progress_of("Simulating") as progress:
            simulation = run.simulate(X, y[rows], methods, judge=judge, progress=progress, **given)
    except ValueError as error:
        raise Problem(f"Cannot simulate {source.path.name}: {error}.") from None
    report = SimulationReport(source.path.name, y, dataset.classes, judge, metric, simulation)
    shown = report.document() if as_json else simulation_lines(report)
    _give_report(shown, partial(draw_simulation, report), picture)


@click.command()
@file_options()
@seed_option
@workers_option
@_report_flags("reliability")
def advise(
    source: InputFile, seed: int, workers: int | None, as_json: bool, picture: Path | None
) -> None:
    """Recommend an estimator and a similarity for a labelled file."""
    from label_ranker.reports.advice_picture import draw_reliability
    from label_ranker.reports.advice_report import AdviceReport
    from label_ranker.reports.advice_text import advice_lines
    from ranked_batch.advice import run

    dataset = source.read()
    y = dataset.class_numbers
    try:
        rows = run.rows_to_use(y, seed)
        X = source.matrix(dataset, rows)
        with progress_of("Trying estimators and similarities") as progress:
            advice = run.advise(X, y[rows], seed=seed, workers=workers, progress=progress)
    except ValueError as error:
        raise Problem(f"Cannot advise on {source.path.name}: {error}.") from None
    report = AdviceReport(source.path.name, y, dataset.classes, replace(advice, rows=rows))
    shown = report.document() if as_json else advice_lines(report)
    _give_report(shown, partial(draw_reliability, report), picture)


def _give_report(
    shown: dict[str, Any] | Iterable[str], draw: Callable[[Path], None], picture: Path | None
) -> None:
    """Print a JSON document or lines of text, and draw the picture if one is wanted."""
    if isinstance(shown, dict):
        click.echo(json.dumps(shown, allow_nan=False))
    else:
        say(*shown)
    if picture:
        draw(picture)
        tell(f"The picture is in {picture}")


def _methods(strategies: tuple[str, ...], method: dict[str, Any]) -> dict[str, dict[str, Any]]:
    names = [name.strip() for listed in strategies for name in listed.split(",")]
    methods = {name: {"strategy": name, **method} for name in names if name != "random"}
    if not methods:
        raise Problem("random is the baseline and always runs. Name a --strategy to compare it to.")
    for options in methods.values():
        tell(*unused_options(parse_options(options)))
    return methods


def _checked(path: Path, file: Path) -> Path:
    """Refuse a bad path for the picture now, as the run may take minutes."""
    if path.exists() and path.samefile(file):
        raise Problem(f"The picture would overwrite {file.name}. Choose another --plot.")
    if path.suffix.lower() not in _ENDINGS:
        raise Problem(f"--plot must end in one of {', '.join(_ENDINGS)}; got {path.name}.")
    if not path.parent.is_dir():
        raise Problem(f"Cannot write {path}: there is no folder {path.parent}.")
    return path
