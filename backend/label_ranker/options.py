"""What an admin chooses for one project."""

import re
from datetime import datetime, time, timedelta
from typing import Any, Literal

from pydantic import Field, ValidationError, field_validator

from label_ranker.errors import Problem
from label_ranker.features.choices import DEFAULT_TEXT_FEATURES, TextFeatures
from label_ranker.labelling.config import LabellingConfig, read_config
from label_ranker.method import Method, check_method
from label_ranker.voting.setting import Votes

_MOST_VOTES = 50
_POLICY = re.compile(r"live|manual|every:[1-9][0-9]{0,8}|daily:([01]?[0-9]|2[0-3]):[0-5][0-9]")


class Options(Method):
    """The options of `label-ranker connect`."""

    retrain: str = "live"
    depth: int = Field(2_000, ge=1, le=100_000)
    text_features: TextFeatures = DEFAULT_TEXT_FEATURES
    control: str = ""
    embedding_field: str = ""
    prelabel: bool = False
    # With "project", Label Studio's own setting is left alone.
    votes: Votes | Literal["project"] = "project"
    most_votes: int = Field(5, ge=2, le=_MOST_VOTES)

    @field_validator("votes", mode="before")
    @classmethod
    def _known_votes(cls, votes: Any) -> Any:
        if votes in ("adaptive", "project"):
            return votes
        if str(votes) not in map(str, range(1, _MOST_VOTES + 1)):
            raise ValueError(f"should be a number from 1 to {_MOST_VOTES}, adaptive or project")
        return int(votes)

    @field_validator("retrain")
    @classmethod
    def _known_policy(cls, policy: str) -> str:
        if not _POLICY.fullmatch(policy):
            raise ValueError("should be live, every:N, daily:HH:MM or manual")
        return policy

    @property
    def is_live(self) -> bool:
        return self.retrain == "live"

    @property
    def summary(self) -> str:
        """In words, without the details of the method that are left at their defaults."""
        hidden = Method.model_fields.keys() - {"strategy", *self.arguments}
        hidden |= {name for name, value in self if value in ("", "project") or value is False}
        hidden |= set() if self.votes == "adaptive" else {"most_votes"}
        return ", ".join(f"{name} {value}" for name, value in self if name not in hidden)

    def config(self, xml: str) -> LabellingConfig:
        return read_config(xml).narrowed(self.control, self.embedding_field)

    def ranks_like(self, other: "Options") -> bool:
        beside_the_order = {"retrain", "votes", "most_votes"}
        return self.model_dump(exclude=beside_the_order) == other.model_dump(
            exclude=beside_the_order
        )

    def retrain_is_due(self, *, new_labels: int, last: datetime, now: datetime) -> bool:
        """Whether the policy asks for a deep retrain, given what happened since the last one."""
        kind, _, argument = self.retrain.partition(":")
        if kind == "every":
            return new_labels >= int(argument)
        if kind == "daily":
            hour, minute = map(int, argument.split(":"))
            today = datetime.combine(now.date(), time(hour, minute))
            return last < (today if today <= now else today - timedelta(days=1))
        return False


def parse_options(values: dict[str, Any]) -> Options:
    """Build options from a user's values, naming the first that is wrong."""
    try:
        options = Options(**values)
    except ValidationError as error:
        first = error.errors()[0]
        reason = first["msg"].removeprefix("Value error, ").removeprefix("Input ")
        if first["type"] == "extra_forbidden":
            reason = f"is unknown; the options are {', '.join(Options.model_fields)}"
        raise Problem(f"The option {first['loc'][0]} = {first['input']!r} {reason}.") from None
    check_method(options.arguments)
    return options
