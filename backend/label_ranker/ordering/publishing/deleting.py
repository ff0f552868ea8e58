"""Deletes our slots from a project, and no other model's predictions."""

from label_ranker.base.batches import batches
from label_ranker.base.progress import Progress
from label_ranker.label_studio.client import LabelStudio
from label_ranker.label_studio.payloads import VERSION

# Deleting a whole version is one transaction, and submits wait on it or fail. This many take 1 s.
DELETED_AT_ONCE = 200


def delete_slots(label_studio: LabelStudio, project_id: int, progress: Progress) -> None:
    """Delete all of a project's slots, in bulk where that is safe."""
    slots = label_studio.our_predictions(project_id)
    done = 0
    for batch in batches(slots, DELETED_AT_ONCE):
        # The bulk action takes every model's predictions, so it is used only while all are ours.
        if set(label_studio.models(project_id).prediction_counts) != {VERSION}:
            break
        label_studio.delete_sole_predictions(project_id, [slot.task for slot in batch])
        done += len(batch)
        progress(done, len(slots))
    left = label_studio.our_predictions(project_id)
    for done, slot in enumerate(left, start=len(slots) - len(left) + 1):
        label_studio.delete_prediction(slot.id)
        progress(done, len(slots))
