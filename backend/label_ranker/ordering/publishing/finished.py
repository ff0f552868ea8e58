"""Takes our slots off finished tasks: Label Studio cannot import its export of a task with one.

A form that names a slot fails to submit once the slot is gone, and no API shows who has one open.
So a slot stays until its task has been left alone for a while, and for as long as it is needed.
"""

import time
from collections.abc import Callable
from datetime import timedelta

from label_ranker.label_studio import payloads
from label_ranker.label_studio.client import LabelStudio
from label_ranker.label_studio.filters import HAS_DRAFT
from label_ranker.label_studio.payloads import VERSION
from label_ranker.labelling.annotations import ReadAnnotation, read_annotations
from label_ranker.labelling.origins import COPIES
from label_ranker.ordering.publishing.held import HELD_SECONDS
from label_ranker.store import Store
from label_ranker.store.tables import Project

_TASKS_AT_ONCE = 20  # Each is a filter in the address of one request, whose length servers limit.
_LOOK_AGAIN_SECONDS = 3_600  # For a slot that had to stay. Nothing is urgent here; by judgement.


def clear_finished(label_studio: LabelStudio, store: Store, project: Project) -> bool:
    """Remove one batch of slots that are due, and return whether the next should follow now."""
    slots = store.slots(project.id)
    slots.schedule_removals(time.time() + HELD_SECONDS)
    due = slots.removals_due(_TASKS_AT_ONCE)
    is_quiet = time.time() - project.changed_at > HELD_SECONDS
    # While people are labelling, only a full batch is worth its calls.
    if len(due) < (1 if is_quiet else _TASKS_AT_ONCE):
        return False
    drafted = {task.id for task in label_studio.all_tasks(project.id, HAS_DRAFT)}
    label_studio = label_studio.with_predictions()
    long_ago = label_studio.now() - timedelta(seconds=HELD_SECONDS - 1)
    rules = project.config, project.origins(), project.copied_version
    clearable = [
        task
        for task in label_studio.tasks_with_ids(project.id, due)
        if task.is_labeled and task.updated_at < long_ago and task.id not in drafted
        # Whoever opens such an annotation gets a form that names the slot, however old it is.
        if is_quiet or not _started_from_slot(task)
        if not is_evidence(task, lambda each: read_annotations(each, *rules))
    ]
    _delete(label_studio, project.id, clearable)
    slots.record({task.id: (None, None) for task in clearable})
    slots.postpone_removals(due, time.time() + _LOOK_AGAIN_SECONDS)
    return is_quiet and len(due) == _TASKS_AT_ONCE


def _slot_ids(task: payloads.Task) -> set[int]:
    return {slot.id for slot in task.predictions if slot.model_version == VERSION}


def _started_from_slot(task: payloads.Task) -> set[int]:
    """Give the ids of the annotations whose form started from the task's slot."""
    return {each.id for each in task.annotations if each.parent_prediction in _slot_ids(task)}


def is_evidence(task: payloads.Task, read: Callable[[payloads.Task], list[ReadAnnotation]]) -> bool:
    """Tell whether the slot is what shows a copied prediction or an accepted pre-label."""
    naming, annotations = _started_from_slot(task), read(task)
    unlinked = [
        each.model_copy(update={"parent_prediction": None}) if each.id in naming else each
        for each in task.annotations
    ]
    without = task.model_copy(
        update={"annotations": unlinked, "predictions": task.others_predictions}
    )
    # Without its link a copy is told by its time, which gets less sure as the project grows.
    is_copied = any(each.origin in COPIES and each.id in naming for each in annotations)
    return is_copied or read(without) != annotations


def _delete(label_studio: LabelStudio, project_id: int, tasks: list[payloads.Task]) -> None:
    # The bulk action is quicker, and leaves the task's "Updated by" as it is.
    if alone := [task.id for task in tasks if not task.others_predictions]:
        label_studio.delete_sole_predictions(project_id, alone)
    for task in label_studio.tasks_with_ids(project_id, [task.id for task in tasks]):
        for slot_id in _slot_ids(task):
            label_studio.delete_slot(slot_id)
