"""The `Rating` tag."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

from label_ranker.questions.base import (
    NOT_ASKED,
    PLAIN_TYPES,
    Control,
    Label,
    Question,
    Region,
    Words,
)

_USUAL_STARS, _MOST_STARS = 5, 100  # Label Studio's default, and a bound far above any real scale.


class Rating(Question):
    """A number of stars. Each number is a class, written as text."""

    kind, title = "rating", "Rating"

    @classmethod
    def from_control(cls, control: Control) -> Self:
        """Read the question from its tag."""
        most = control.attributes.get("maxrating", "")
        stars = range(1, min(int(most[:4]) if most.isdecimal() else _USUAL_STARS, _MOST_STARS) + 1)
        return replace(cls(**control.common()), options={str(count): count for count in stars})

    def result(self, label: Label, texts: Mapping[str, str]) -> list[Region]:
        """Write a label as a result, unless the config has fewer stars."""
        return [self._region({"rating": int(label)})] if label in self.options else []

    def exported(self, label: Label, words: Words | None = None) -> Any:
        """Write a label as a number."""
        return None if label == NOT_ASKED else int(label)

    def _classes(self, value: dict[str, Any]) -> list[str]:
        given = value.get("rating")
        stars = str(given).removesuffix(".0") if isinstance(given, PLAIN_TYPES) else ""
        return [str(int(stars))] if stars.isdecimal() and len(stars) < 4 and int(stars) else []
