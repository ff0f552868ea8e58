"""Tells whether a project's order is really being kept up, whatever its record says."""

from label_ranker.errors import Problem
from label_ranker.label_studio.priorities import unreadable_priority
from label_ranker.runtime.sharing import SILENCE_SECONDS, Shared
from label_ranker.store import Store

# How many of the next tasks the status lists.
TASKS_SHOWN = 10
UNREADABLE_NOTE = (
    "The tasks that are served next cannot be read, so they are not ranked. Check that the "
    "labelling config names fields that they have, and that the backend can fetch their files."
)


def why_stopped(shared: Shared) -> str | None:
    """Why no job can run for any project, with the fix. None while the backend is running."""
    try:
        shared.serving_address()
        if shared.worker_is_alive():
            return None
    except Problem as problem:
        return str(problem)
    return (
        f"The backend's worker has shown no sign of life for over {SILENCE_SECONDS} seconds. "
        "See the server's log, and restart `label-ranker serve` or `label-ranker worker`."
    )


def serves_only_unreadable(store: Store, project_id: int) -> bool:
    """Whether the order starts with tasks that we cannot read, which belong at its end."""
    leading = store.slots(project_id).served(TASKS_SHOWN)
    with_data = store.tasks(project_id).shown_values([slot.task_id for slot in leading])
    return bool(leading) and all(
        slot.task_id not in with_data or slot.reserve_priority == unreadable_priority(slot.task_id)
        for slot in leading
    )
