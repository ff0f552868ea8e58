"""Run it as `python -m benchmarks.savings DATA_FOLDER`."""

from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from benchmarks.command import benchmark, data_folder_argument, tables_option
from benchmarks.savings.peers import PEERS
from benchmarks.savings.protocol import Run, curve
from benchmarks.savings.report import draw, table_lines
from benchmarks.savings.sets import PROTOCOL, SKEWED, WHOLE, DataSet, load
from label_ranker.cli.flags import workers_option
from label_ranker.cli.terminal import progress_of
from ranked_batch.simulation.parallel import parallel_map


class Part(NamedTuple):
    sets: Mapping[str, DataSet]
    methods: tuple[str, ...]
    one_shot_from: int | None = None


PARTS = {
    "protocol": Part(PROTOCOL, ("auto", *PEERS, "ranked-batch")),
    "skewed": Part(SKEWED, ("auto", "Margin", "Falcun")),
    "whole": Part(WHOLE, ("auto",)),
    "one-shot-from-0": Part(PROTOCOL, ("auto", "ranked-batch"), one_shot_from=0),
    "one-shot-from-100": Part(PROTOCOL, ("auto", "ranked-batch"), one_shot_from=100),
}


@benchmark
@data_folder_argument
@tables_option("--part", PARTS)
@click.option("--only-auto", is_flag=True, help="Leave the other methods out, for more seeds.")
@click.option("--seeds", default=10, type=click.IntRange(min=2))
@click.option(
    "--plot", type=click.Path(path_type=Path), help="Where to draw the protocol's curves."
)
@workers_option
def main(
    folder: Path,
    wanted: tuple[str, ...],
    only_auto: bool,
    seeds: int,
    plot: Path | None,
    workers: int | None,
) -> None:
    """Print each method's gain over random order and its saving of labels, set by set.

    DATA_FOLDER holds text/banking77.csv.gz and the other files that sets.py names.
    """
    for title in wanted:
        sets, methods, one_shot_from = PARTS[title]
        for name in sets:
            load(folder, name)  # Encoded here once, and not by every worker at the same time.
        cells = list(product(sets, ("random", *(["auto"] if only_auto else methods))))
        runs = [
            Run(folder, name, method, seed, one_shot_from)
            for (name, method), seed in product(cells, range(seeds))
        ]
        with progress_of(title) as progress:
            results = parallel_map(curve, runs, workers=workers, progress=progress)
        curves: dict[str, dict[str, np.ndarray]] = {name: {} for name in sets}
        for (name, method), by_seed in zip(
            cells, np.split(np.array(results), len(cells)), strict=True
        ):
            curves[name][method] = by_seed
        click.echo("\n".join([f"## {title}\n", *table_lines(curves, one_shot_from or 0), ""]))
        if plot and title == "protocol":
            draw(curves, plot)


if __name__ == "__main__":
    main()
