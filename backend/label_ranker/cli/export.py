"""`label-ranker export`"""

from collections import Counter
from hashlib import file_digest
from pathlib import Path
from typing import Any

import click

from label_ranker.base.plurals import counted
from label_ranker.cli.common import progress_of, say
from label_ranker.cli.option_flags import option_flags
from label_ranker.cli.projects import open_service, project_argument
from label_ranker.projects.fresh_reads import FreshReader
from label_ranker.runtime.service import Service


@click.command()
@project_argument
@click.option(
    "--output",
    "-o",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="A .csv, .tsv, .xlsx, .json or .jsonl file.",
)
@click.option("--predict", is_flag=True, help="Give the model's label to tasks that have none.")
@click.option("--overwrite", is_flag=True, help="Replace a file that is not an unchanged export.")
@option_flags(["imports", "reviewers"])
def export(
    project_id: int, output: Path, predict: bool, overwrite: bool, options: dict[str, Any]
) -> None:
    """Write each task's data, label, confidence and votes.

    A connected project's own --imports and --reviewers hold unless they are given here.
    """
    # Imported here, as pandas would slow `label-ranker --help`.
    from label_ranker.files.writing import check_output, write_table
    from label_ranker.insights.export.records import export_project
    from label_ranker.insights.export.table import as_table

    service = open_service()
    is_ours = output.is_file() and _receipt(service, output).exists()
    check_output(output, overwrite=overwrite or is_ours)
    reader = FreshReader(service, project_id, **options)
    with progress_of("Reading tasks") as progress:
        made = export_project(service, reader, with_model=predict, progress=progress)
    write_table(as_table(made, is_delimited=output.suffix.lower() in (".csv", ".tsv")), output)
    _receipt(service, output).touch()
    wrote = f"Wrote {counted(len(made.records), 'task')} to {output}:"
    summaries = {q.name: _summary(made.column(q, "source"), predict) for q in made.questions}
    if len(summaries) == 1:
        say(f"{wrote} {summaries.popitem()[1]}.")
        return
    say(wrote)
    for name, summary in summaries.items():
        say(f"  {name!r}: {summary}.")


def _summary(sources: list[str | None], predict: bool) -> str:
    counts = Counter(sources)
    parts = [f"{counts['votes'] + counts['ground truth'] + counts['review']:,} labelled by people"]
    if counts["machine"]:
        parts.append(f"{counts['machine']:,} with a machine's label from Label Studio")
    if predict:
        parts.append(f"{counts['model']:,} by the model")
    return f"{', '.join(parts)} and {counts[None]:,} with no label"


def _receipt(service: Service, path: Path) -> Path:
    """Exists if we wrote these very bytes, so that replacing them loses nobody's work."""
    folder = service.folder / "exports"
    folder.mkdir(exist_ok=True)
    with path.open("rb") as file:
        return folder / file_digest(file, "sha256").hexdigest()
