"""The options of a ranking, under the same names in a project, on the command line and in Python.

`ranked_batch` takes a second to import, so that waits until there is a name to check.
"""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from label_ranker.errors import WrongOptions


class Method(BaseModel):
    """The keyword arguments of `ranked_batch.rank` that users choose."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    # In a description, {} stands for the option's names, which take a second to look up.
    strategy: str = Field("auto", description="How rows are ranked: {}.")
    estimator: str = Field(
        "auto",
        description="The model whose doubt is used: auto, {}, or a scikit-learn classifier's name.",
    )
    score: str = Field("auto", description="How its doubt is measured: auto, {}.")
    similarity: str = Field("cosine", description="How ranked-batch and brinker compare rows: {}.")
    # A number first, so that "0.5" as typed in a form or a shell is one.
    alpha: float | str = Field(
        "auto",
        union_mode="left_to_right",
        description="Their weight for diversity: auto, {}, or a number from 0 to 1.",
    )
    cold_start: float | str = Field(
        "auto",
        union_mode="left_to_right",
        description="How to begin: auto, {}, or a random share such as 0.2.",
    )

    @classmethod
    def help_for(cls, name: str) -> str:
        text = cls.model_fields[name].description or ""
        if name not in Method.model_fields:
            return text
        from ranked_batch.method import NAMES

        return text.format(", ".join(NAMES[name]))

    @property
    def arguments(self) -> dict[str, Any]:
        """Those that differ from the defaults."""
        return self.model_dump(include=set(Method.model_fields), exclude_defaults=True)


def check_method(typed: Mapping[str, Any]) -> None:
    """Raise `WrongOptions` for the values that `ranked_batch` does not know, quoted as typed."""
    faults = {}
    for name, value in Method(**typed).arguments.items():
        from ranked_batch.method import find_method

        try:
            find_method(**{name: value})
        except ValueError as error:
            text = str(error).replace(repr(value), repr(typed[name]), 1)
            faults[name] = f"{text[0].upper()}{text[1:]}."
    if faults:
        raise WrongOptions(faults)


def unused_options(arguments: Mapping[str, Any]) -> list[str]:
    """A note for each of these options that the others leave without effect."""
    if not arguments:
        return []
    from ranked_batch.method import find_method

    uses = find_method(**arguments).uses
    strategy = arguments.get("strategy", "auto")
    return [
        f"Note: {name} {value} has no effect here, with strategy {strategy}."
        for name, value in arguments.items()
        if name not in uses
    ]
