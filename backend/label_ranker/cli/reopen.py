"""The `reopen` command: undoes "Create Annotations From Predictions" on our empty slots."""

import click

from label_ranker.cli.live_project import confirm, open_service, project_argument, yes_option
from label_ranker.cli.terminal import progress_of, say
from label_ranker.label_studio.filters import HAS_ANNOTATIONS
from label_ranker.labelling.origins import Origin
from label_ranker.projects.fresh_reads import FreshReader


@click.command()
@project_argument
@yes_option
def reopen(project_id: int, yes: bool) -> None:
    """Delete the annotations that were made from empty predictions.

    "Create Annotations From Predictions" makes them, and they close tasks that have no label.
    """
    service = open_service()
    reader = FreshReader(service, project_id)
    empty = [
        answer
        for task in reader.all_tasks(HAS_ANNOTATIONS)
        for answer in reader.read(task).annotations
        if answer.origin == Origin.EMPTY_COPY
    ]
    if not empty:
        say(f"Project {project_id} has no annotation that was made from an empty prediction.")
        return
    say(f"Annotations made from empty predictions: {len(empty):,}. These will be deleted.")
    say("All other annotations stay. A task that has too few without them opens again.")
    confirm(yes)
    with progress_of("Deleting") as progress:
        for done, answer in enumerate(empty, start=1):
            service.label_studio.delete_annotation(answer.id)
            progress(done, len(empty))
    say(f"Deleted {len(empty):,}.")
