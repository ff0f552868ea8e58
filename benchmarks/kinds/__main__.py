"""Run it as `python -m benchmarks.kinds DATA_FOLDER`."""

from pathlib import Path

import click

from benchmarks.command import benchmark, data_folder_argument, print_table, tables_option
from benchmarks.kinds import savings
from benchmarks.kinds.speed import POOLS, speed_rows
from label_ranker.cli.flags import workers_option

SAVINGS = {
    "multi-label": savings.multi_label_rows,
    "spans": savings.span_rows,
    "table": savings.table_rows,
}
PARTS = [*SAVINGS, "speed"]


@benchmark
@data_folder_argument
@tables_option("--part", PARTS)
@click.option("--seeds", default=10, type=click.IntRange(min=2))
@workers_option
def main(folder: Path, wanted: tuple[str, ...], seeds: int, workers: int | None) -> None:
    """Print the gain over random order and the time of a round, for each kind of question.

    DATA_FOLDER holds text/goemotions.csv.gz, text/wnut17.csv.gz and tabular/adult.csv.gz.
    """
    for part in wanted:
        click.echo(f"## {part}\n")
        if part in SAVINGS:
            print_table(savings.HEADER, SAVINGS[part](folder, seeds, workers))
        else:
            print_table(["Kind", *(f"{rows:,} rows" for rows in POOLS)], speed_rows())


if __name__ == "__main__":
    main()
