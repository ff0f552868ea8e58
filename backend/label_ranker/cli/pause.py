"""`label-ranker pause`"""

import click

from label_ranker import pausing
from label_ranker.cli.common import say
from label_ranker.cli.projects import open_service, project_argument


@click.command()
@project_argument
def pause(project_id: int) -> None:
    """Serve tasks as before `connect`, and keep the ranking for later."""
    pausing.pause(open_service(), project_id)
    say(f"Paused. `label-ranker connect {project_id}` resumes it.")
