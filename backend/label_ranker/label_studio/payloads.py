"""The parts of Label Studio's answers that we read."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator

# The model version of all our slots. Stored in users' projects: it must never change.
VERSION = "label-ranker-order"
Text = Annotated[str, BeforeValidator(lambda value: value or "")]
# Two of the values of a project's `skip_queue`.
SKIPS_FINISH = "IGNORE_SKIPPED"
SKIPS_GO_TO_OTHERS = "REQUEUE_FOR_OTHERS"


class ServingSettings(BaseModel):
    """The three project settings that decide the order."""

    sampling: Text
    model_version: Text
    show_collab_predictions: bool


class Project(ServingSettings):
    """A project's settings, and how many tasks it has."""

    id: int
    title: Text
    created_at: str
    label_config: Text
    task_number: int
    maximum_annotations: int
    overlap_cohort_percentage: int
    skip_queue: Text

    @property
    def serving(self) -> ServingSettings:
        """Its three settings that decide the order."""
        return ServingSettings(**self.model_dump())


class Prediction(BaseModel):
    """A prediction, without its result."""

    id: int
    task: int
    score: float | None
    model_version: Text


class FullPrediction(Prediction):
    """A prediction as it comes with its task."""

    result: Any = None
    created_at: datetime | None = None


class Annotation(BaseModel):
    """An annotation, with the traces that tell where it came from."""

    id: int
    completed_by: int | None = None
    result: Any = None
    was_cancelled: bool = False
    ground_truth: bool = False
    parent_prediction: int | None = None
    parent_annotation: int | None = None
    import_id: int | None = None
    lead_time: float | None = None
    created_at: datetime | None = None
    updated_at: datetime
    updated_by: int | None = None


class Task(BaseModel):
    """A task with its annotations."""

    id: int
    data: dict[str, Any]
    is_labeled: bool
    overlap: int
    created_at: datetime | None = None
    updated_at: datetime
    updated_by: Any = None  # Empty until someone changes the task or its annotations.
    annotations: list[Annotation]
    predictions: list[FullPrediction] = []  # Only if asked for.

    @property
    def others_predictions(self) -> list[FullPrediction]:
        """Its predictions, without our slot."""
        return [each for each in self.predictions if each.model_version != VERSION]

    def result_of(self, version: str | None, before: datetime | None = None) -> list[Any]:
        """Give the result of the newest prediction with this model version."""
        found = [each for each in self.predictions if each.model_version == version]
        found = [
            each for each in found if not (before and each.created_at and each.created_at > before)
        ]
        result = max(found, key=lambda each: each.id).result if found else None
        return result if isinstance(result, list) else []

    def prelabel_of(self, annotation: Annotation, source: str | None) -> Any:
        """Give the result that an annotation's form started from, as far as can be told."""
        for each in self.predictions:
            if each.id == annotation.parent_prediction:
                return each.result
        given_at = annotation.updated_at
        in_slot = self.result_of(VERSION, given_at)
        # We copy other predictions for the task table, whose forms always name their parent.
        if any(each.result == in_slot for each in self.others_predictions):
            in_slot = []
        return in_slot or self.result_of(source, given_at)

    def voters(self, skip_queue: str) -> int:
        """Count the people who count towards its overlap."""
        counts_skips = skip_queue == SKIPS_FINISH
        return len(
            {a.completed_by for a in self.annotations if counts_skips or not a.was_cancelled}
        )


class TaskPage(BaseModel):
    """The first tasks that match a query, and how many match in all."""

    tasks: list[Task]
    total: int

    @property
    def has_more(self) -> bool:
        """Whether more tasks match than are on this page."""
        # A short page proves nothing: a server may cap the page size.
        return 0 < len(self.tasks) < self.total


class Backend(BaseModel):
    """An ML backend's entry in a project."""

    id: int
    url: str
    title: Text
    basic_auth_user: Text
    extra_params: Any = None


class Models(BaseModel):
    """A project's ML backends, and how many predictions each model version has."""

    backends: list[Backend]
    prediction_counts: dict[str | None, int]
    # For each version but ours, what changes when predictions are added or deleted.
    others: dict[str, str]


class Webhook(BaseModel):
    """A webhook's entry in a project."""

    id: int
    url: str
    headers: dict[str, str]
    is_active: bool
