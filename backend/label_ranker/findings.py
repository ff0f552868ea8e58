"""What a review finds, in the form that `status`, the API and the pages give it."""

from typing import Literal

from pydantic import BaseModel

from label_ranker.crowd import Crowd


class CurvePoint(BaseModel):
    """The accuracy on the unlabelled tasks with its 95% interval, from `tasks` random ones."""

    labels: int
    accuracy: float
    low: float
    high: float
    tasks: int

    @property
    def rounded(self) -> float:
        """For people to read: no sample shows that a model is never wrong."""
        return min(round(self.accuracy, 2), 0.99)


class Learning(BaseModel):
    question: str | None = None
    advice: Literal["keep going", "gains are small", "target met", "none"] = "keep going"
    reason: str = "There is no model yet."
    has_learnt: bool = False
    accuracy: CurvePoint | None = None
    curve: list[CurvePoint] = []
    # Of the model's answers, since it had two thirds of its labels.
    changed_share: float | None = None


class Doubt(BaseModel):
    question: str
    label: str
    confidence: float
    rival: str | None
    rival_confidence: float | None


class Reason(BaseModel):
    """`reach` is the share of unlabelled tasks that it stands for."""

    doubt: Doubt | None = None
    reach: float | None = None


class Findings(BaseModel):
    crowds: list[Crowd] = [Crowd()]  # One for each question.
    learning: Learning = Learning()
    reasons: dict[int, Reason] = {}  # For the leading tasks.
