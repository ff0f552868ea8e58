"""The report that the review job stores for a project. Its field names are the stored keys."""

from typing import Any, Literal

from pydantic import BaseModel, model_validator

from label_ranker.insights.crowd import CrowdReport


class CurvePoint(BaseModel):
    """A point of the curve: an accuracy and its 95% interval, from `tasks` random ones."""

    labels: int
    accuracy: float
    low: float
    high: float
    tasks: int

    @property
    def rounded(self) -> float:
        """The accuracy for people to read. It stops at 99%, as no sample can show 100%."""
        return min(round(self.accuracy, 2), 0.99)


class LearningReport(BaseModel):
    """How the model is doing on one question, or on all of a project's."""

    question: str | None = None
    advice: Literal["keep going", "gains are small", "target met", "none"] = "keep going"
    reason: str = "There is no model yet."
    has_learnt: bool = False
    skill: str = "unknown"  # A `Level` of `ranked_batch.progress.skill`.
    commonest: str | None = None
    accuracy: CurvePoint | None = None
    curve: list[CurvePoint] = []
    # Of the model's answers, since it had two thirds of its labels.
    changed_share: float | None = None
    unlabelled_tasks: int | None = None
    # With an accuracy, which tasks it is about. Without one, why, and how many labels it takes.
    scope: str | None = None
    why_no_accuracy: str | None = "The model has not been tested yet."
    labels_needed: int | None = None
    is_up_to_date: bool = False
    # For a project: the question that decides the advice, and the controls that are not learnt.
    held_back_by: str | None = None
    left_out: list[str] = []


class ModelDoubt(BaseModel):
    """The model's two likeliest answers to the question that it is least sure of in a task."""

    question: str
    label: str
    confidence: float
    rival: str | None
    rival_confidence: float | None
    surer_share: float = 0.0  # Of the unlabelled tasks, those that the model is surer of.
    is_rare: bool = False  # The label has at most half as many tasks as the commonest.


class Reason(BaseModel):
    """What speaks for labelling a task next. `reach` is the share of tasks that it stands for."""

    doubt: ModelDoubt | None = None
    reach: float | None = None
    other_score: float | None = None  # Another model's, if that serves as uncertainty.


class ProjectReport(BaseModel):
    """All that is too slow to work out when someone asks for a status."""

    crowds: list[CrowdReport] = [CrowdReport()]  # One for each question.
    labelled_tasks: dict[str, int] = {}  # By question.
    learnings: list[LearningReport] = []  # One for each learnt question.
    reasons: dict[int, Reason] = {}  # For the leading tasks.
    has_model: bool = False

    @model_validator(mode="before")
    @classmethod
    def _from_first_version(cls, report: dict[str, Any]) -> dict[str, Any]:
        """Read a report of version 0.1.0, which followed only the first question."""
        if "learning" not in report:
            return report
        first = LearningReport.model_validate(report["learning"])
        first.skill = "learnt" if first.has_learnt else "unknown"
        first.why_no_accuracy = None if first.accuracy else first.why_no_accuracy
        return report | {"learnings": [first]}
