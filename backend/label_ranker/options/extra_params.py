"""What we keep in our backend's extra params, so that a lost data folder loses nothing."""

import json
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from label_ranker.base.limits import (
    LONGEST_EXTRA_PARAMS,
    NotJson,
    OverLimit,
    checked_options,
    parse_json,
)
from label_ranker.errors import Problem
from label_ranker.label_studio.payloads import ServingSettings
from label_ranker.options.checks import parse_options
from label_ranker.options.table import Options
from label_ranker.options.values import Votes

_ORIGINAL = "original_settings"
_VOTING = "voting_state"


class BadExtraParams(Problem):
    """The backend's "extra params" field, which users can type into, holds something wrong."""


class Voting(BaseModel):
    """The votes that each task is to get, and what it takes to undo that in Label Studio."""

    votes: Votes
    # The project's own settings, to restore. `own_overlaps` are the open tasks that differed.
    original_maximum: int
    own_overlaps: dict[int, int]
    # A task with an answer up to this id was finished before, unless it is in `unfinished`.
    last_old_answer: int
    unfinished: list[int]
    # Set while we change the maximum, which takes several steps.
    is_changing: bool = False
    # Set while the project has its own settings back, as it has during a pause.
    is_handed_back: bool = False

    @property
    def maximum(self) -> int:
        """The `maximum_annotations` that the project has while we decide on votes."""
        return 1 if self.votes == "adaptive" else self.votes

    def was_overruled(self, maximum_now: int) -> bool:
        """Whether an admin has set another maximum since."""
        return maximum_now != self.maximum and not self.is_changing


@dataclass(frozen=True)
class ExtraParams:
    """A project's options, and the settings of its own that we must give back."""

    options: Options
    original: ServingSettings | None
    voting: Voting | None = None

    def options_over(self, earlier: dict[str, Any]) -> dict[str, Any]:
        """Give the options that these name, and the `earlier` values of all others."""
        return earlier | self.options.model_dump(exclude_unset=True)

    def dump(self) -> str:
        """Write them as the JSON that Label Studio keeps."""
        original = self.original and self.original.model_dump()
        voting = {_VOTING: self.voting.model_dump()} if self.voting else {}
        return json.dumps(self.options.model_dump() | {_ORIGINAL: original} | voting)


def read_extra_params(extra_params: Any) -> ExtraParams:
    """Read and check what Label Studio holds, or raise `BadExtraParams`."""
    try:
        values = _as_object(extra_params)
        original, voting = values.pop(_ORIGINAL, None), values.pop(_VOTING, None)
        return ExtraParams(
            parse_options(checked_options(values)),
            ServingSettings(**checked_options(dict(original))) if original else None,
            Voting(**voting) if voting else None,
        )
    except (NotJson, ValueError, TypeError, RecursionError) as error:
        raise BadExtraParams(
            "The model's extra params must be empty, or a JSON object with options such as "
            '{"retrain": "every:100"}.'
        ) from error
    except Problem as error:
        raise BadExtraParams(f"In the model's extra params: {error}") from None


def _as_object(extra_params: Any) -> dict[str, Any]:
    """Parse them: Label Studio holds text or an object, according to who saved them."""
    text = extra_params if isinstance(extra_params, str) else json.dumps(extra_params or {})
    if len(text) > LONGEST_EXTRA_PARAMS:
        raise OverLimit(f"They are over {LONGEST_EXTRA_PARAMS:,} characters.")
    return dict(parse_json(text.strip().encode() or b"{}"))
