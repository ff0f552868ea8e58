"""Run it as `python -m benchmarks.thesis DATA_FOLDER`."""

from functools import partial
from pathlib import Path

import click
import numpy as np
from numpy.typing import ArrayLike

from benchmarks.command import benchmark, data_folder_argument, tables_option
from benchmarks.thesis.printing import table_lines
from benchmarks.thesis.tables import TABLES
from benchmarks.thesis.trial import Trial, load
from label_ranker.cli.flags import workers_option
from label_ranker.cli.terminal import progress_of
from ranked_batch.arrays import Floats, Rows
from ranked_batch.simulation.parallel import parallel_map

SETS = ("ecoli", "glass", "iris", "wdbc", "wine", "yeast")
LEGEND = "▲ better, ▼ worse, ● no clear difference, by a paired t-test at 95%."


def measure(numbers: list[str], job: tuple[Floats, Rows, int]) -> dict[str, ArrayLike]:
    trial = Trial(*job)
    return {number: TABLES[number].measure(trial) for number in numbers}


@benchmark
@data_folder_argument
@tables_option("--table", TABLES)
@click.option("--splits", default=40, type=click.IntRange(min=2), help="Half splits of each set.")
@workers_option
def main(folder: Path, wanted: tuple[str, ...], splits: int, workers: int | None) -> None:
    """Print the thesis's tables beside its published figures.

    DATA_FOLDER holds uci/ecoli.csv, and likewise glass, iris, wdbc, wine and yeast.
    """
    paths = [folder / "uci" / f"{name}.csv" for name in SETS]
    if missing := [str(path) for path in paths if not path.is_file()]:
        raise click.ClickException(f"Missing data: {', '.join(missing)}")
    numbers = [number for number in TABLES if number in wanted]
    sets = [load(path) for path in paths]
    jobs = [(X, y, split) for split in range(splits) for X, y in sets]
    with progress_of("Splits") as progress:
        trials = parallel_map(partial(measure, numbers), jobs, workers=workers, progress=progress)
    for number in numbers:
        results = {
            name: np.array([trial[number] for trial in trials[place :: len(SETS)]])
            for place, name in enumerate(SETS)
        }
        layout = TABLES[number]
        click.echo("\n".join(table_lines(number, layout, layout.cells(results))) + "\n")
    click.echo(f"Means of {splits} splits. {LEGEND}")


if __name__ == "__main__":
    main()
