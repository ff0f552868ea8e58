"""The commands that write a project's results to a file: `export` and `model`."""

from collections import Counter
from pathlib import Path
from typing import Any

import click

from label_ranker.base.plurals import counted
from label_ranker.cli.flags import option_flags, output_option
from label_ranker.cli.live_project import open_service, project_argument
from label_ranker.cli.terminal import progress_of, say, tell
from label_ranker.errors import Problem
from label_ranker.projects.fresh_reads import FreshReader


@click.command()
@project_argument
@output_option("A .csv, .tsv, .xlsx, .json or .jsonl file.", required=True)
@click.option("--predict", is_flag=True, help="Give the model's label to tasks that have none.")
@click.option("--overwrite", is_flag=True, help="Replace a file that is not an unchanged export.")
@option_flags(["imports", "reviewers"])
def export(
    project_id: int, output: Path, predict: bool, overwrite: bool, options: dict[str, Any]
) -> None:
    """Write each task's data, label, confidence and votes.

    A connected project's own --imports and --reviewers hold unless they are given here.
    """
    # Imported here, as pandas and scikit-learn would slow `--help`.
    from label_ranker.files.writing import check_output
    from label_ranker.insights.export.labels_file import receipt, save_labels

    service = open_service()
    is_ours = output.is_file() and receipt(service.folder, output).exists()
    check_output(output, overwrite=overwrite or is_ours)
    reader = FreshReader(service, project_id, **options)
    with progress_of("Reading tasks") as progress:
        made = save_labels(service, reader, output, with_model=predict, progress=progress)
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


@click.command()
@project_argument
@output_option("An .npz file.", required=True)
@click.option("--overwrite", is_flag=True, help="Replace a file that is not such a model.")
def model(project_id: int, output: Path, overwrite: bool) -> None:
    """Save the trained model, to predict on new data in Python."""
    from label_ranker.insights.export.model_file import save_model
    from label_ranker.trained.archive import is_model_file

    if output.suffix.lower() != ".npz":
        raise Problem(f"The output {output.name!r} must end in .npz.")
    if not output.parent.is_dir():
        raise Problem(f"The folder {str(output.parent)!r} does not exist.")
    if output.exists() and output.stat().st_size and not (overwrite or is_model_file(output)):
        raise Problem(
            f"{output.name} exists and is not a saved model. Give --output another name, "
            "or add --overwrite."
        )
    service = open_service()
    questions, notes = save_model(service.store, service.pipeline, project_id, output)
    for note in notes:
        tell(f"Note: {note}")
    say(f"Wrote the model for {', '.join(map(repr, questions))} to {output}.")
