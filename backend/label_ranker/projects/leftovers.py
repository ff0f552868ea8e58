"""Says what disconnects have left in Label Studio and when it will go, and removes it then."""

import time
from datetime import UTC, datetime
from typing import Literal

from pydantic import BaseModel

from label_ranker.base.locks import if_free
from label_ranker.ordering.publishing.held import HELD_SECONDS
from label_ranker.projects.disconnecting import removal_lock
from label_ranker.projects.liveness import why_stopped
from label_ranker.projects.parking import delete_parked, is_being_labelled, parked_note
from label_ranker.runtime.service import Service
from label_ranker.store.tables import Leftover


class LeftoverStatus(BaseModel):
    """All that there is to say about a disconnected project: its parked slots."""

    project_id: int
    state: Literal["disconnected"] = "disconnected"
    predictions: int
    goes_at: str  # At the earliest.
    note: str


def left_of(service: Service, project_id: int) -> LeftoverStatus | None:
    """Describe what a disconnect has left of this project, if anything."""
    return next((each for each in all_left(service) if each.project_id == project_id), None)


def all_left(service: Service) -> list[LeftoverStatus]:
    """Describe what is left of each project that has not been connected again."""
    store = service.store
    gone = (each for each in store.leftovers.all() if not store.projects.find(each.project_id))
    return [_described(service, leftover) for leftover in gone]


def purge_hint(project_id: int) -> str:
    """Tell the admin how to delete a project's leftovers at once."""
    return f"If nobody is labelling, `label-ranker disconnect {project_id} --purge` deletes it now."


def remove_due_leftovers(service: Service) -> None:
    """Delete the leftovers whose time has come, unless someone is at work in their project."""
    leftovers = service.store.leftovers
    for project_id in [each.project_id for each in leftovers.all() if each.due_at < time.time()]:
        with if_free(removal_lock(service.shared, project_id)) as is_free:
            leftover = leftovers.find(project_id)
            # An unfinished disconnect is still parking, and will count the days anew.
            project = service.store.projects.find(project_id)
            is_due = leftover and leftover.due_at < time.time()
            if not (is_free and leftover and is_due) or (project and project.removal):
                continue
            # First, so that a failure is tried again then, and not at once.
            leftovers.save(project_id, leftover.predictions, time.time() + HELD_SECONDS)
            if not is_being_labelled(service.label_studio, project_id):
                delete_parked(service, project_id, quiet_seconds=HELD_SECONDS)


def _described(service: Service, leftover: Leftover) -> LeftoverStatus:
    note = parked_note(leftover)
    if why_stopped(service.shared):
        note += " That needs the backend, which is not running now."
    return LeftoverStatus(
        project_id=leftover.project_id,
        predictions=leftover.predictions,
        goes_at=datetime.fromtimestamp(leftover.due_at, UTC).isoformat(timespec="seconds"),
        note=note,
    )
