"""`label-ranker pause`"""

import click

from label_ranker.cli.common import progress_of, say
from label_ranker.cli.projects import open_service, project_argument
from label_ranker.projects import pausing


@click.command()
@project_argument
def pause(project_id: int) -> None:
    """Serve tasks as before `connect`, and keep the ranking for later."""
    with progress_of("Restoring overlaps") as progress:
        pausing.pause(open_service(), project_id, progress)
    say(f"Paused. `label-ranker connect {project_id}` resumes it.")
