"""Tells whether a project's order is really being kept up, and if not, why."""

from label_ranker.errors import Problem, explained
from label_ranker.label_studio.client import NoSuchProject
from label_ranker.label_studio.session import Unreachable
from label_ranker.runtime.sharing import SILENCE_SECONDS, Shared
from label_ranker.store import Store

TASKS_SHOWN = 10  # How many of the next tasks the status lists: what can be read at a glance.
KEEPS_TRYING = " The backend keeps trying."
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


def failure_message(error: Exception, project_id: int) -> str:
    """Tell the admin why a job failed, and that it is tried again if the fault may pass."""
    if isinstance(error, NoSuchProject):
        return (
            f"Label Studio has no project {project_id} any more. "
            f"Run `label-ranker disconnect {project_id}` to forget it here too."
        )
    may_pass = isinstance(error, Unreachable) or not isinstance(error, Problem)
    return explained(error) + (KEEPS_TRYING if may_pass else "")


def serves_only_unreadable(store: Store, project_id: int) -> bool:
    """Tell whether the order starts with unreadable tasks, which belong at its end."""
    leading = store.slots(project_id).served(TASKS_SHOWN)
    with_data = store.tasks(project_id).shown_values([slot.task_id for slot in leading])
    is_unreadable = (slot.task_id not in with_data or slot.is_unreadable for slot in leading)
    return bool(leading) and all(is_unreadable)
