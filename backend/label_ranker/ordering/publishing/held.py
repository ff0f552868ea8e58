"""Guesses which tasks annotators have open, since no API shows Label Studio's locks."""

import time
from collections.abc import Iterable

from label_ranker.labelling.annotations import ReadAnnotation
from label_ranker.labelling.origins import AT_WORK
from label_ranker.store.slots import Slots

HELD_SECONDS = 600  # After this long without a submit, a person has left; set by judgement.
LOCK_SECONDS = 24 * 3600  # How long Label Studio keeps the lock of someone who walked away.


def active_annotators(annotations: Iterable[ReadAnnotation]) -> int:
    """Count the people who have submitted something in the last `HELD_SECONDS`."""
    since = time.time() - HELD_SECONDS
    return len({a.author for a in annotations if a.origin in AT_WORK and a.given_at > since})


def guess_locks(slots: Slots, annotators: int) -> tuple[list[int], list[int]]:
    """List the held tasks, one leading task for each annotator, and the abandoned ones.

    A task that is held for ten minutes is abandoned, and everyone who stops work leaves one. Nobody
    else can be served it, so ranking it would fill the head with tasks that never leave.
    """
    now = time.time()
    slots.forget_holds(before=now - LOCK_SECONDS)
    abandoned = slots.held_since_before(now - HELD_SECONDS)
    leading = [slot.task_id for slot in slots.served(annotators + len(abandoned), only_new=True)]
    held = [task_id for task_id in leading if task_id not in abandoned][:annotators]
    slots.mark_held(held)
    return held, sorted(abandoned)
