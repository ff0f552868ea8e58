"""Makes Label Studio's overlaps match the wanted ones.

A write that meets a submit can be lost, or can leave a finished task open. The next sync shows
that, and the next round mends it like any other difference.
"""

import time

from label_ranker.label_studio import payloads
from label_ranker.label_studio.client import LabelStudio, NoSuchTask
from label_ranker.labelling.snapshot import LabelSnapshot
from label_ranker.ordering.overlaps.wanted import Overlaps
from label_ranker.store import Store
from label_ranker.store.tables import Project

# So many unanswered tasks get their overlap ahead. The others are reopened after their first vote.
_PREPARED = 100  # About twice the longest head; set by judgement.
_WRITING_SECONDS = 1.0  # A round's time for overlaps, so that it stays short; set by judgement.


def keep_overlaps(
    label_studio: LabelStudio,
    store: Store,
    project: Project,
    remote: payloads.Project,
    snapshot: LabelSnapshot,
) -> bool:
    """Write the overlaps that differ, for about a second, and return whether any did."""
    voting, tasks = project.voting, store.tasks(project.id)
    changes, note = [], None
    if voting and remote.maximum_annotations != voting.maximum:
        note = (
            f"Its maximum_annotations was changed to {remote.maximum_annotations} in Label Studio, "
            f"so votes {voting.votes} is not followed. Run `label-ranker connect {project.id}` to "
            "follow it again."
        )
    elif voting:
        leading = [slot.task_id for slot in store.slots(project.id).leading(_PREPARED)]
        overlaps = Overlaps(
            voting,
            snapshot,
            now=tasks.openness([*snapshot.by_task, *leading]),
            skip_queue=remote.skip_queue,
            most_votes=project.options.most_votes,
            has_new_tasks=tasks.count_rankable() > 0,
        )
        changes = list(overlaps.changes())
    deadline, left = time.monotonic() + _WRITING_SECONDS, len(changes)
    for task_id, wanted in changes:
        try:
            label_studio.set_overlap(task_id, wanted.overlap, is_finished=not wanted.is_open)
            tasks.set_openness(task_id, wanted)
        except NoSuchTask:
            tasks.delete([task_id])
        left -= 1
        if time.monotonic() > deadline:
            break
    if (note, left) != (project.voting_note, project.overlaps_to_write):
        store.facts(project.id).note_overlaps(left, note)
    return bool(changes)
