"""`label-ranker export`"""

from collections import Counter
from hashlib import file_digest
from pathlib import Path
from typing import Any

import click

from label_ranker.cli.common import progress_of, say
from label_ranker.cli.projects import open_service, project_argument
from label_ranker.service import Service


@click.command()
@project_argument
@click.option(
    "--output",
    "-o",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="A .csv, .tsv, .xlsx, .json or .jsonl file.",
)
@click.option("--predict", is_flag=True, help="Give the model's label to tasks that have no vote.")
@click.option("--overwrite", is_flag=True, help="Replace a file that is not an unchanged export.")
def export(project_id: int, output: Path, predict: bool, overwrite: bool) -> None:
    """Write each task's data, label, confidence and votes."""
    # Imported here, as pandas would slow `label-ranker --help`.
    from label_ranker.exporting import as_table, export_records
    from label_ranker.files.writing import check_output, write_table

    service = open_service()
    is_ours = output.is_file() and _receipt(service, output).exists()
    check_output(output, overwrite=overwrite or is_ours)
    with progress_of("Reading tasks") as progress:
        records = export_records(service, project_id, with_model=predict, progress=progress)
    write_table(as_table(records), output)
    _receipt(service, output).touch()
    sources = Counter(_first(record["source"]) for record in records)
    by_people = sources["votes"] + sources["ground truth"]
    by_model = f", {sources['model']:,} by the model" if predict else ""
    say(
        f"Wrote {len(records):,} tasks to {output}: {by_people:,} labelled by people{by_model} "
        f"and {sources[None]:,} with no label."
    )


def _receipt(service: Service, path: Path) -> Path:
    """Exists if we wrote these very bytes, so that replacing them loses nobody's work."""
    folder = service.folder / "exports"
    folder.mkdir(exist_ok=True)
    with path.open("rb") as file:
        return folder / file_digest(file, "sha256").hexdigest()


def _first(source: Any) -> Any:
    """Of the first question, if there are several."""
    return next(iter(source.values())) if isinstance(source, dict) else source
