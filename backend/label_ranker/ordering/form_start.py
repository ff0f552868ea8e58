"""What our prediction must hold for a task's form to open as it would without us."""

from label_ranker.base.storable import storable_result
from label_ranker.label_studio.client import Result
from label_ranker.label_studio.payloads import Task
from label_ranker.labelling.defaults import Defaults
from label_ranker.store.tables import Project


def starting_result(task: Task, project: Project, defaults: Defaults) -> Result:
    """What our prediction on this task holds, unless our own model has an answer."""
    theirs = task.others_predictions
    if theirs and project.options.prelabel:
        theirs = []
    elif theirs:
        chosen = [row for row in theirs if row.model_version == project.original.model_version]
        # Where both ways in show our prediction, it follows "Label All Tasks".
        theirs = chosen or (theirs if project.copied_version is None else [])
    newest = max(theirs, key=lambda row: row.id, default=None)
    result = newest.result if newest else defaults.result(task.data)
    return storable_result(result if isinstance(result, list) else [])
