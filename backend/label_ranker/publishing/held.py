"""Guesses which tasks annotators have open, since no API shows Label Studio's locks."""

import time
from collections.abc import Iterable

from label_ranker.store.slots import Slots
from label_ranker.store.tasks import GivenAnswer

HELD_SECONDS = 600
# Room for tasks whose lock was abandoned, which stay open at the front.
_LOOK_FURTHER = 200


def active_annotators(answers: Iterable[GivenAnswer]) -> int:
    since = time.time() - HELD_SECONDS
    return len({answer.annotator for answer in answers if answer.given_at > since})


def take_held(slots: Slots, annotators: int) -> list[int]:
    """One leading task for each annotator. A task counts as held for ten minutes at most."""
    since = time.time() - HELD_SECONDS
    held = [
        place.task_id
        for place in slots.served(annotators + _LOOK_FURTHER)
        if place.held_since is None or place.held_since > since
    ][:annotators]
    slots.mark_held(held)
    return held
