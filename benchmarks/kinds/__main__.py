"""Run it as `python -m benchmarks.kinds DATA_FOLDER`."""

from pathlib import Path

import click

from benchmarks.kinds import savings
from benchmarks.kinds.speed import POOLS, speed_rows
from benchmarks.timing import print_table

SAVINGS = {
    "multi-label": savings.multi_label_rows,
    "spans": savings.span_rows,
    "table": savings.table_rows,
}
PARTS = [*SAVINGS, "speed"]


@click.command(context_settings={"show_default": True})
@click.argument("data_folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--part",
    "wanted",
    multiple=True,
    type=click.Choice(PARTS),
    help="A table to compute; repeat it for more.  [default: all]",
)
@click.option("--seeds", default=10, type=click.IntRange(min=2))
@click.option("--workers", type=click.IntRange(min=1), help="Processes.  [default: all cores]")
def main(data_folder: Path, wanted: tuple[str, ...], seeds: int, workers: int | None) -> None:
    """Print the gain over random order and the time of a round, for each kind of question.

    DATA_FOLDER holds text/goemotions.csv.gz, text/wnut17.csv.gz and tabular/adult.csv.gz.
    """
    for part in wanted or PARTS:
        click.echo(f"## {part}\n")
        if part in SAVINGS:
            print_table(savings.HEADER, SAVINGS[part](data_folder, seeds, workers))
        else:
            print_table(["Kind", *(f"{rows:,} rows" for rows in POOLS)], speed_rows())


if __name__ == "__main__":
    main()
