"""Keeps a disconnected project's slots in a temporary project until no form needs them.

A form that started from a prediction names it when it is submitted, and the submit fails if that
prediction no longer exists. No API shows who has a form open. Left on their tasks, our slots
would start new forms, so there would never be a safe moment to delete them. But Label Studio does
not mind which task a slot is on. Moved away, it serves the forms that are open and starts
no new one, and the project is at once as it was.
"""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from label_ranker.base.batches import batches
from label_ranker.label_studio.client import LabelStudio
from label_ranker.label_studio.payloads import VERSION, Prediction
from label_ranker.label_studio.session import Refused
from label_ranker.ordering.publishing.held import HELD_SECONDS
from label_ranker.runtime.service import Service
from label_ranker.store import Store
from label_ranker.store.tables import Leftover

# Longer than Label Studio keeps a task for someone, and than a form stays open over a weekend.
PARKED_DAYS = 3
# Deleting a whole version is one transaction, and submits wait on it or fail. This many take 1 s.
DELETED_AT_ONCE = 200
# Stored in users' Label Studio: these two must never change.
_TITLE = "label-ranker: leftovers of project "
_TASK_DATA = {"text": "This task only holds predictions of label-ranker. Do not label it."}
_DESCRIPTION = (
    "Nothing to label here. It lets forms that were open when label-ranker was disconnected still "
    f"be submitted. label-ranker deletes it after {PARKED_DAYS} days; you may do so once those "
    "forms are closed."
)


def parked_for(title: str) -> int | None:
    """Give the project whose slots are parked under this title, if it is such a title."""
    found = re.fullmatch(re.escape(_TITLE) + "([0-9]{1,9})", title)
    return int(found[1]) if found else None


def parked_note(leftover: Leftover) -> str:
    """Tell the admin what the temporary project holds, and when it will go."""
    if not leftover.predictions:
        return (
            f"The temporary project '{_TITLE}{leftover.project_id}' is empty. It will be deleted "
            "once nobody is labelling in any project, as that could disturb a submit."
        )
    due = datetime.fromtimestamp(leftover.due_at, UTC)
    return (
        f"The temporary project '{_TITLE}{leftover.project_id}' holds {leftover.predictions:,} of "
        "our predictions, so that forms that were open at the disconnect can still be submitted. "
        f"It will be deleted after {due:%Y-%m-%d %H:%M} UTC."
    )


def parking_ids(label_studio: LabelStudio, project_id: int) -> list[int]:
    """List the temporary projects that hold this project's slots: as a rule, one or none."""
    titles = label_studio.project_titles()
    return [parking_id for parking_id, title in titles.items() if parked_for(title) == project_id]


def park(
    label_studio: LabelStudio, store: Store, project_id: int, slots: Sequence[Prediction]
) -> Iterator[Prediction]:
    """Move these slots out of the project, and yield each once it has gone."""
    if not slots:
        return
    existing = parking_ids(label_studio, project_id)
    title = f"{_TITLE}{project_id}"
    parking_id = existing[0] if existing else label_studio.create_project(title, _DESCRIPTION)
    for batch in batches(slots, DELETED_AT_ONCE):
        start_waiting(label_studio, store, project_id, [parking_id])  # In case we are killed.
        task_id = label_studio.create_task(parking_id, _TASK_DATA)
        for slot in batch:
            label_studio.move_slot(slot.id, parking_id, task_id)
            yield slot


def start_waiting(
    label_studio: LabelStudio, store: Store, project_id: int, parkings: Sequence[int]
) -> None:
    """Note how many slots these temporary projects hold, and count their days from now."""
    models = map(label_studio.models, parkings)
    predictions = sum(each.prediction_counts.get(VERSION, 0) for each in models)
    store.leftovers.save(project_id, predictions, time.time() + PARKED_DAYS * 86_400)


def find_lost_leftovers(label_studio: LabelStudio, store: Store) -> None:
    """Take on the temporary projects that Label Studio has, but that the store has lost."""
    for parking_id, title in label_studio.project_titles().items():
        if (project_id := parked_for(title)) and not store.leftovers.find(project_id):
            with suppress(Refused):
                start_waiting(label_studio, store, project_id, [parking_id])


def delete_parked(service: Service, project_id: int, *, quiet_seconds: float) -> None:
    """Delete a project's parked slots, and if it is safe the project that holds them.

    Label Studio turns its signals off while it deletes a project, so an annotation that arrives
    then, in any project, leaves its task open and uncounted. The emptied project therefore waits
    until the other projects have been left alone for `quiet_seconds`.
    """
    label_studio, is_waiting = service.label_studio, False
    # Two deletions at once would leave the signals off.
    with service.shared.lock("parking"):
        for parking_id in parking_ids(label_studio, project_id):
            counts = label_studio.models(parking_id).prediction_counts
            tasks = list(label_studio.all_tasks(parking_id))
            is_only_ours = counts.keys() <= {VERSION} and all(
                task.data == _TASK_DATA and not task.annotations for task in tasks
            )
            if not is_only_ours:
                # Someone has put work of their own there, so the project is theirs now.
                for slot in label_studio.our_slots(parking_id):
                    label_studio.delete_slot(slot.id)
                label_studio.change_project(parking_id, title="No longer used by label-ranker")
                continue
            for task in tasks:
                label_studio.delete_all_predictions(parking_id, task.id)
            titles = label_studio.project_titles()
            others = (i for i in titles if i != project_id and not parked_for(titles[i]))
            if any(_has_changed(label_studio, other, quiet_seconds) for other in others):
                is_waiting = True
            else:
                label_studio.delete_project(parking_id)
    if is_waiting:
        service.store.leftovers.save(project_id, 0, time.time() + HELD_SECONDS)
    else:
        service.store.leftovers.forget(project_id)


def is_being_labelled(label_studio: LabelStudio, project_id: int) -> bool:
    """Tell whether any task has changed lately: someone may be editing an old annotation.

    That form, too, names the prediction that the annotation started from.
    """
    is_there = project_id in label_studio.project_titles()
    return is_there and _has_changed(label_studio, project_id, HELD_SECONDS)


def _has_changed(label_studio: LabelStudio, project_id: int, seconds: float) -> bool:
    now = label_studio.now() + timedelta(seconds=1)
    since = now - timedelta(seconds=seconds)
    return bool(label_studio.latest_tasks(project_id, since=since, until=now, limit=1).tasks)
