"""Follows the worker's progress on a project."""

import time
from collections.abc import Callable

from label_ranker.cli.common import progress_bar
from label_ranker.errors import Problem
from label_ranker.service import Service
from label_ranker.status import Status, project_status

_POLL_SECONDS = 0.25


def wait_until(
    service: Service, project_id: int, is_done: Callable[[Status], bool], since: float
) -> Status:
    """Show progress until `is_done`. Fail if a job fails after `since`, or if none can run."""
    with progress_bar() as progress:
        bar = progress.add_task("Starting")
        while True:
            project = service.store.projects.get(project_id)
            status = project_status(service, project)
            if is_done(status):
                return status
            if project.error and project.failed_at > since:
                raise Problem(f"{project.error} The backend will try again.")
            if status.state in ("paused", "disconnecting"):
                raise Problem(status.notes[0])
            service.shared.serving_address()
            if status.state == "stopped":
                progress.update(bar, description="Waiting for the worker, which does not answer")
            elif job := status.job:
                progress.update(bar, description=job.step, completed=job.done, total=job.total)
            time.sleep(_POLL_SECONDS)
