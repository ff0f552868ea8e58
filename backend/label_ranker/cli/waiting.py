"""Follows the worker's progress on a project."""

import time
from collections.abc import Callable

from label_ranker.cli.common import progress_bar
from label_ranker.errors import Problem
from label_ranker.insights.status import Status, project_status
from label_ranker.runtime.service import Service

_POLL_SECONDS = 0.25
_REVIEW_SECONDS = 20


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
                raise Problem(project.error)
            if status.state in ("paused", "disconnecting"):
                raise Problem(status.notes[0])
            service.shared.serving_address()
            if status.state == "stopped":
                progress.update(bar, description="Waiting for the worker, which does not answer")
            elif job := status.job:
                progress.update(bar, description=job.step, completed=job.done, total=job.total)
            time.sleep(_POLL_SECONDS)


def with_labels_judged(service: Service, status: Status) -> Status:
    """Wait a little for the model to be tried on the labels so far, as the notes tell of that."""
    deadline = time.monotonic() + _REVIEW_SECONDS
    # A large project is live long before all of it is encoded, and is not judged until then.
    is_encoded = status.retrains.published or status.state == "waiting"
    while is_encoded and status.labelled_tasks and time.monotonic() < deadline:
        if status.learning.is_up_to_date or status.error:
            break
        time.sleep(_POLL_SECONDS)
        status = project_status(service, service.store.projects.get(status.project_id))
    return status
