"""Decides where an annotation came from. No other code looks at Label Studio's flags for that.

Label Studio does not record it, so it is told from the traces that each way in leaves:

- Saving an annotation, in the editor or through the API, sets `updated_by`. The bulk writes of an
  import and of "Create Annotations From Predictions" leave it empty.
- An import makes its annotations in the same call as their tasks, and marks them as ground truth
  unless the file says otherwise.
- "Create Annotations From Predictions" sets `parent_prediction` and no `lead_time`. The link goes
  when the prediction is deleted.
"""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Literal
from zlib import crc32

from label_ranker.label_studio.payloads import Annotation, Task
from label_ranker.labelling.defaults import is_default

ImportsAre = Literal["votes", "truth", "machine"]

# An import took 5 ms for 5 tasks, and 0.4 ms a task for 5,000 with three annotations each.
_IMPORT_SECONDS = 0.25
_IMPORT_SECONDS_A_TASK = 0.001
# A new annotation's two times are microseconds apart. The quickest edit by a script took 60 ms.
_QUICKEST_EDIT_SECONDS = 0.03
# Stored in users' projects: it must never change. Real ids are positive.
_DECISION_MARKS = -7_000_000_000_000


class Origin(StrEnum):
    """Where an annotation came from. The values are stored, and shown in the export."""

    PERSON = "person"
    IMPORT = "import"
    MACHINE = "machine"
    EMPTY_COPY = "empty copy"  # Of a prediction that holds no model's answer, such as ours.
    GROUND_TRUTH = "ground truth"  # Marked so through the API.
    EXPERT_IMPORT = "expert import"
    REVIEWER = "reviewer"
    DECISION = "decision"  # Made in the review list. It settles one question.


VOTES = frozenset({Origin.PERSON, Origin.IMPORT})
TRUTHS = frozenset({Origin.GROUND_TRUTH, Origin.EXPERT_IMPORT})
RULINGS = frozenset({Origin.REVIEWER, Origin.DECISION})
IMPORTS = frozenset({Origin.IMPORT, Origin.EXPERT_IMPORT})
COPIES = frozenset({Origin.MACHINE, Origin.EMPTY_COPY})
# What shows that someone is at work in Label Studio.
AT_WORK = frozenset({Origin.PERSON, Origin.GROUND_TRUTH, Origin.REVIEWER})


@dataclass(frozen=True)
class OriginRules:
    """Tells origins by what the admin has said, and by the most tasks that the project has had."""

    imports: ImportsAre = "votes"
    reviewers: Collection[int] = ()
    task_count: int = 0

    def of(self, annotation: Annotation, task: Task) -> Origin:
        """Give the origin of one of this task's annotations."""
        is_edited = _is_edited(annotation)
        if annotation.updated_by is None and not is_edited:
            return self._of_bulk_write(annotation, task)
        if is_marked(annotation) and not is_edited:
            return Origin.DECISION
        # Whoever made a decision may change it in Label Studio, and then it is no longer ours.
        if is_marked(annotation) and annotation.updated_by == annotation.completed_by:
            return Origin.REVIEWER
        if last_author(annotation) in self.reviewers:
            return Origin.REVIEWER
        # An import keeps its mark when someone corrects it.
        is_corrected_import = is_edited and self._came_with(task, annotation)
        if annotation.ground_truth and not is_corrected_import:
            return Origin.GROUND_TRUTH
        return Origin.PERSON

    def _of_bulk_write(self, annotation: Annotation, task: Task) -> Origin:
        is_untimed = annotation.lead_time is None
        copy = Origin.MACHINE if _holds_an_answer(annotation.result) else Origin.EMPTY_COPY
        if is_untimed and (annotation.parent_prediction or annotation.parent_annotation):
            return copy
        # The action that copies predictions notes on the task who ran it.
        if annotation.ground_truth or not task.updated_by or self._came_with(task, annotation):
            if self.imports == "machine":
                return Origin.MACHINE
            is_expert = self.imports == "truth" and annotation.ground_truth
            return Origin.EXPERT_IMPORT if is_expert else Origin.IMPORT
        # A person's annotation loses both names with their account.
        return copy if is_untimed and annotation.completed_by is not None else Origin.PERSON

    def _came_with(self, task: Task, annotation: Annotation) -> bool:
        if annotation.import_id is not None or not (task.created_at and annotation.created_at):
            return True
        longest_import = _IMPORT_SECONDS + _IMPORT_SECONDS_A_TASK * self.task_count
        return (annotation.created_at - task.created_at).total_seconds() < longest_import


def last_author(annotation: Annotation) -> int | None:
    """Tell who gave its present labels. Pressing Update leaves it in its owner's name."""
    return annotation.updated_by if _is_edited(annotation) else annotation.completed_by


def decision_mark(question: str) -> int:
    """Give the `import_id` that marks an annotation as our decision on this question.

    A mark in the result would be copied with it, and an empty answer has no region to hold one.
    """
    return _DECISION_MARKS - crc32(question.encode(errors="replace"))


def _holds_an_answer(result: Any) -> bool:
    """Tell whether a result is more than what a blank form starts with."""
    return not all(map(is_default, result)) if isinstance(result, list) else bool(result)


def is_marked(annotation: Annotation) -> bool:
    """Tell whether an annotation began as one of our decisions in the review list."""
    return _DECISION_MARKS - 2**32 < (annotation.import_id or 0) <= _DECISION_MARKS


def _is_edited(annotation: Annotation) -> bool:
    age = annotation.updated_at - (annotation.created_at or annotation.updated_at)
    return age.total_seconds() > _QUICKEST_EDIT_SECONDS
