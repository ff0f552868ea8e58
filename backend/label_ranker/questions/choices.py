"""The `Choices` tag."""

from typing import Self

from label_ranker.questions.base import Control, Question


class Choices(Question):
    """A choice of one class, or of several."""

    kind, title = "choices", "Choices"

    @classmethod
    def from_control(cls, control: Control) -> Self:
        """Read the question from its tag."""
        is_nested = control.attributes.get("allownested", "").lower() == "true"
        is_multiple = control.attributes.get("choice", "").lower() == "multiple"
        return cls(is_multiple=is_multiple, **control.common(as_paths=is_nested))
