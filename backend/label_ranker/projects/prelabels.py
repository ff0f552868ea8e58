"""What annotators' forms would start from if we had not taken the project's model version over.

Without us, "Label All Tasks" starts a form from a prediction of the project's model version, if
pre-labels are on. The task table does so whether they are on or not, and failing that takes any
prediction. With neither, a form starts from the config's defaults. While we are connected both
start from our slot, so that has to hold the same.
"""

import time
from collections.abc import Iterator
from datetime import timedelta

from label_ranker.label_studio.client import LabelStudio
from label_ranker.label_studio.filters import predicted_by
from label_ranker.label_studio.payloads import VERSION, Models, ServingSettings
from label_ranker.projects.registration import our_backends
from label_ranker.store.tables import Project

# An import of 200 tasks with long vectors saved their predictions 0.7 s after them. The margin is
# wide, as hiding a pre-label does more harm than showing one that a script added straight after.
_PREDICTIONS_LAG_SECONDS = 30
_PREDICTIONS_LAG_A_TASK = 0.001


def live_backend(original: ServingSettings, models: Models) -> str | None:
    """Give the title of any backend that makes pre-labels on demand, which we cannot keep up."""
    titles = {each.title for each in models.backends if each not in our_backends(models)}
    is_live = original.show_collab_predictions and original.model_version in titles
    return original.model_version if is_live else None


def stored_version(original: ServingSettings, models: Models) -> str | None:
    """Give the model version of the stored pre-labels that "Label All Tasks" showed, if any."""
    version = original.model_version
    if not original.show_collab_predictions or live_backend(original, models):
        return None
    # A new project has pre-labels on and no version, which shows the predictions that have none.
    return (
        version if (version or version in models.prediction_counts) and version != VERSION else None
    )


def imported_version(
    label_studio: LabelStudio, project: Project, models: Models, tasks: int
) -> str | None:
    """Find the model version of predictions that were just imported with their tasks.

    Label Studio makes that the project's version if it has none, but it has had ours.
    """
    label_studio = label_studio.with_predictions()
    longest_lag = timedelta(seconds=_PREDICTIONS_LAG_SECONDS + _PREDICTIONS_LAG_A_TASK * tasks)
    connected_at = label_studio.now() - timedelta(seconds=time.time() - project.connected_at)
    imported = [
        theirs
        for version, state in models.others.items()
        if version and state != project.other_models.get(version)
        for task in label_studio.first_tasks(project.id, predicted_by(version), by="-id", limit=1)
        for theirs in task.others_predictions
        if task.created_at and theirs.created_at
        if connected_at < task.created_at <= theirs.created_at < task.created_at + longest_lag
        # An import is one transaction, so our slot cannot have come between a task and its own.
        if not any(
            each.model_version == VERSION and each.id < theirs.id for each in task.predictions
        )
    ]
    return max(imported, key=lambda theirs: theirs.id).model_version if imported else None


def form_notes(project: Project) -> Iterator[str]:
    """Tell the admin where forms do not open as they would without us."""
    original, shown = project.original, project.copied_version
    if project.options.prelabel:
        return
    if shown is not None and project.other_models.keys() - {shown}:
        yield only_shown_version(shown)
    if shown is None and original.show_collab_predictions and original.model_version:
        yield (
            f"The backend {original.model_version!r} is not asked for pre-labels while our order "
            "is served. To show them, store them with Retrieve Predictions and pick that version."
        )


def only_shown_version(shown: str) -> str:
    """Warn that other versions' predictions no longer fill forms."""
    return (
        f"Only the predictions of {shown!r} fill forms. A task that has none no longer starts from "
        "another version's when it is opened from the task table; those are still listed there."
    )
