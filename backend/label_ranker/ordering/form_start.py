"""What a slot must hold for its task's form to open as it would without us."""

from label_ranker.base.storable import storable_result
from label_ranker.label_studio.client import Result
from label_ranker.label_studio.payloads import Task
from label_ranker.labelling.defaults import Defaults
from label_ranker.store.tables import Project


def starting_result(task: Task, project: Project, defaults: Defaults) -> Result:
    """Give the result for this task's slot, for as long as our own model has no answer."""
    theirs = task.others_predictions
    if theirs and project.options.prelabel:
        theirs = []
    elif theirs:
        chosen = [each for each in theirs if each.model_version == project.original.model_version]
        # Where both ways in show our prediction, it follows "Label All Tasks".
        theirs = chosen or (theirs if project.copied_version is None else [])
    newest = max(theirs, key=lambda each: each.id, default=None)
    result = newest.result if newest else defaults.result(task.data)
    return storable_result(result if isinstance(result, list) else [])
