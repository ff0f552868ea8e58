"""`label-ranker model`"""

from pathlib import Path

import click

from label_ranker.cli.common import say, tell
from label_ranker.cli.projects import open_service, project_argument
from label_ranker.errors import Problem


@click.command()
@project_argument
@click.option(
    "--output",
    "-o",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="An .npz file.",
)
@click.option("--overwrite", is_flag=True, help="Replace a file that is not such a model.")
def model(project_id: int, output: Path, overwrite: bool) -> None:
    """Save the trained model, to predict on new data in Python."""
    # Imported here, as scikit-learn would slow `label-ranker --help`.
    from label_ranker.insights.export.model import fit_project
    from label_ranker.trained.archive import is_model_file, write_model_file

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
    contents, notes = fit_project(service, service.store.projects.get(project_id))
    write_model_file(contents, output)
    for note in notes:
        tell(f"Note: {note}")
    say(f"Wrote the model for {', '.join(map(repr, contents.answerers))} to {output}.")
