"""What an admin chooses for one project."""

import re
from datetime import datetime, time, timedelta
from typing import Any, Literal

from pydantic import Field, ValidationError, field_validator
from pydantic_core import ErrorDetails

from label_ranker.errors import WrongOptions
from label_ranker.features.choices import DEFAULT_TEXT_FEATURES, TEXT_FEATURES_HELP, TextFeatures
from label_ranker.labelling.config import LabellingConfig, read_config
from label_ranker.labelling.origins import ImportsAre
from label_ranker.options.ranking import Method, check_method
from label_ranker.options.voting_state import Votes

_MOST_VOTES = 50
_SHARES = ("target", "random_share")
_POLICY = re.compile(r"live|manual|every:[1-9][0-9]{0,8}|daily:([01]?[0-9]|2[0-3]):[0-5][0-9]")


class Options(Method):
    """The options of `label-ranker connect`."""

    retrain: str = Field("live", description="When: live, every:N (labels), daily:HH:MM or manual.")
    depth: int = Field(
        2_000, ge=1, le=100_000, description="How many tasks a retrain that is not live reorders."
    )
    text_features: TextFeatures = Field(DEFAULT_TEXT_FEATURES, description=TEXT_FEATURES_HELP)
    votes: Votes | Literal["project"] = Field(
        "project",
        description="People on each task: a number, adaptive (more only where the label is unsure) "
        "or project (as set in Label Studio).",
    )
    most_votes: int = Field(
        5, ge=2, le=_MOST_VOTES, description="The cap on adaptive votes for a task."
    )
    imports: ImportsAre = Field(
        "votes",
        description="What imported annotations are: people's votes, experts' truth, which "
        "overrules votes, or machine labels, which are never learnt from.",
    )
    reviewers: str = Field(
        "", description="The email addresses of the accounts whose answers settle a task."
    )
    target: float | None = Field(
        None, gt=0, lt=1, description="The accuracy that is enough, such as 90%. It only advises."
    )
    random_share: float = Field(
        0.1,
        ge=0,
        le=0.5,
        description="The share of tasks that is served at random, to test the model.",
    )
    prelabel: bool = Field(False, description="Show annotators our model's answer.")
    control: str = Field("", description="Learn only the question of this name, and not all.")
    embedding_field: str = Field(
        "", description="Compare tasks by your own vectors, from this field of their data."
    )

    @field_validator("reviewers", mode="before")
    @classmethod
    def _listed_addresses(cls, given: Any) -> Any:
        text = " ".join(map(str, given)) if isinstance(given, list) else str(given)
        return ", ".join(sorted(set(re.findall(r"[^\s,;]+", text.lower()))))

    @field_validator(*_SHARES, mode="before")
    @classmethod
    def _share_or_percentage(cls, share: Any) -> Any:
        text = str(share).strip().replace(",", ".")
        if text.lower() in ("none", ""):
            return None
        try:
            number = float(text.removesuffix("%"))
        except ValueError:
            raise ValueError("should be a share such as 0.9, or a percentage such as 90%") from None
        # Rounded, as 99.9 / 100 is 0.9990000000000001.
        return round(number / 100, 12) if text.endswith("%") or number > 1 else number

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
        hidden |= {name for name, value in self if value in ("", "project", None) or value is False}
        hidden |= {"imports"} if self.imports == "votes" else set()
        hidden |= set() if self.votes == "adaptive" else {"most_votes"}
        return ", ".join(f"{name} {self.as_text(name)}" for name, _ in self if name not in hidden)

    def as_text(self, name: str) -> str:
        """One option's value, as people type it."""
        value = getattr(self, name)
        if value is None:
            return ""
        if isinstance(value, bool):
            return "yes" if value else "no"
        return _percentage(value) if name in _SHARES else str(value)

    def config(self, xml: str) -> LabellingConfig:
        return read_config(xml).narrowed(self.control, self.embedding_field)

    def ranks_like(self, other: "Options") -> bool:
        beside_the_order = {"retrain", "votes", "most_votes", "target"}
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
    """Build options from a user's values, or raise `WrongOptions` with all that are wrong."""
    faults: dict[str, str] = {}
    try:
        options = Options(**values)
    except ValidationError as error:
        for wrong in error.errors():
            name = str(wrong["loc"][0])
            faults.setdefault(name, f"The option {name} = {values[name]!r} {_reason(wrong)}.")
    try:
        check_method({n: values[n] for n in Method.model_fields if n in values and n not in faults})
    except WrongOptions as unknown:
        faults |= unknown.faults
    if faults:
        raise WrongOptions(faults)
    return options


def _reason(wrong: ErrorDetails) -> str:
    if wrong["type"] == "extra_forbidden":
        return f"is unknown; the options are {', '.join(Options.model_fields)}"
    reason = wrong["msg"].removeprefix("Value error, ").removeprefix("Input ")
    if wrong["loc"][0] in _SHARES:
        # A bound of 1 would puzzle someone who typed 150.
        return re.sub(r"[\d.]+$", lambda bound: _percentage(float(bound[0])), reason)
    return reason


def _percentage(share: float) -> str:
    return f"{100 * share:.10g}%"
