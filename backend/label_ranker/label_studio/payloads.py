"""The parts of Label Studio's answers that we read."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator

# The model version of all our predictions. Stored in users' projects: it must never change.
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
        return ServingSettings(**self.model_dump())


class Prediction(BaseModel):
    id: int
    task: int
    score: float | None
    model_version: Text


class FullPrediction(Prediction):
    result: Any = None
    created_at: datetime | None = None


class Annotation(BaseModel):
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
        return [row for row in self.predictions if row.model_version != VERSION]

    def result_of(self, version: str | None, before: datetime | None = None) -> list[Any]:
        """That of the newest prediction with this model version."""
        rows = [row for row in self.predictions if row.model_version == version]
        rows = [row for row in rows if not (before and row.created_at and row.created_at > before)]
        result = max(rows, key=lambda row: row.id).result if rows else None
        return result if isinstance(result, list) else []

    def prelabel_of(self, annotation: Annotation, source: str | None) -> Any:
        """The result that its form started from, as far as can be told."""
        for row in self.predictions:
            if row.id == annotation.parent_prediction:
                return row.result
        given_at = annotation.updated_at
        ours = self.result_of(VERSION, given_at)
        # We copy other predictions for the task table, whose forms always name their parent.
        if any(row.result == ours for row in self.others_predictions):
            ours = []
        return ours or self.result_of(source, given_at)

    def voters(self, skip_queue: str) -> int:
        """How many people count towards its overlap."""
        counts_skips = skip_queue == SKIPS_FINISH
        return len(
            {a.completed_by for a in self.annotations if counts_skips or not a.was_cancelled}
        )


class TaskPage(BaseModel):
    tasks: list[Task]
    total: int

    @property
    def has_more(self) -> bool:
        # A short page proves nothing: a server may cap the page size.
        return 0 < len(self.tasks) < self.total


class Backend(BaseModel):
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
    id: int
    url: str
    headers: dict[str, str]
    is_active: bool
