"""Tells whether a project's order is really being kept up, whatever its record says."""

from label_ranker.errors import Problem
from label_ranker.runtime.sharing import SILENCE_SECONDS, Shared
from label_ranker.store import Store

TASKS_SHOWN = 10  # How many of the next tasks the status lists: what can be read at a glance.
UNREADABLE_NOTE = (
    "The tasks that are served next cannot be read, so they are not ranked. Check that the "
    "labelling config names fields that they have, and that the backend can fetch their files."
)


def why_stopped(shared: Shared) -> str | None:
    """Say why no job can run, and how to fix it. Give None while the backend is running."""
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
    """Tell whether the order starts with unreadable tasks, which belong at its end."""
    leading = store.slots(project_id).served(TASKS_SHOWN)
    with_data = store.tasks(project_id).shown_values([slot.task_id for slot in leading])
    is_unreadable = (slot.task_id not in with_data or slot.is_unreadable for slot in leading)
    return bool(leading) and all(is_unreadable)
