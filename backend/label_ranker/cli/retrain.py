"""`label-ranker retrain`"""

import time

import click

from label_ranker.base.plurals import counted
from label_ranker.cli.common import say
from label_ranker.cli.projects import open_service, project_argument
from label_ranker.cli.waiting import wait_until
from label_ranker.projects.retraining import request_retrain


@click.command()
@project_argument
@click.option("--wait", is_flag=True, help="Return once it is published; fail if the job does.")
def retrain(project_id: int, wait: bool) -> None:
    """Retrain and reorder now, whatever the project's policy."""
    service = open_service()
    service.shared.serving_address()
    started = time.time()
    number = request_retrain(service, project_id)
    if not wait:
        say(f"Retraining. `label-ranker status {project_id}` shows how far it is.")
        return
    status = wait_until(
        service,
        project_id,
        lambda status: status.retrains.published >= number,
        since=started,
    )
    say(f"Retrained on {counted(status.labelled_tasks, 'label')}; the new order is published.")
