"""The table of options. Flags, the form, the API, the extra params and `Learner` all come from it.

To add an option, add an entry to `Options` and a row to docs/reference/options.md. Then read it
where it takes effect.
"""

from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from label_ranker.labelling.config import LabellingConfig, read_config
from label_ranker.labelling.origins import ImportsAre
from label_ranker.options import values


class Stale(IntEnum):
    """What must be made again after an option has changed. Each includes those before it."""

    NOTHING = auto()
    ORDER = auto()
    FEATURES = auto()
    TASKS = auto()  # They are read again from Label Studio.


class Scope(Enum):
    """Where an option can be given. Each includes the places of those before it."""

    PROJECT = auto()  # `connect`, the admin page, the API and the extra params.
    LEARNER = auto()  # `Learner`.
    FILES = auto()  # `rank`, `simulate` and `advise`.
    RANKING = auto()  # Only for an argument of `ranked_batch.rank`. `advise` does not take it.


@dataclass(frozen=True)
class Option:
    """One option's entry. The `help` of a ranking option lists its valid names."""

    help: str
    stale: Stale
    scope: Scope = Scope.PROJECT
    metavar: str | None = None  # What stands for its value in `--help`.
    is_advanced: bool = False  # The form keeps it under "More options".
    is_always_named: bool = False  # The summary of options has it even at its default.
    is_share: bool = False  # It is shown as a percentage.


_ranking = partial(Option, stale=Stale.ORDER, scope=Scope.RANKING, metavar="NAME", is_advanced=True)


class Options(BaseModel):
    """What an admin has chosen for a project. Make one from users' values with `parse_options`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    strategy: Annotated[
        str,
        _ranking(
            "How rows are ranked: auto, ranked-batch, uncertainty, reversed-uncertainty, random, "
            "brinker.",
            is_always_named=True,
        ),
    ] = "auto"
    estimator: Annotated[
        str,
        _ranking(
            "The model whose doubt is used: auto, knn, gaussian-nb, rocchio, multinomial-nb, "
            "logistic, trees, or a scikit-learn classifier's name."
        ),
    ] = "auto"
    score: Annotated[
        str,
        _ranking(
            "How its doubt is measured: auto, least-confident, margin, entropy, vote-entropy, "
            "kl-divergence, information-density, expected-error, expected-log-loss, "
            "variance-reduction."
        ),
    ] = "auto"
    similarity: Annotated[
        str,
        _ranking(
            "How ranked-batch and brinker compare rows: chebyshev, cosine, euclidean, manhattan."
        ),
    ] = "cosine"
    alpha: Annotated[
        values.NumberOrName,
        _ranking("Their weight for diversity: auto, pool, speed, or a number from 0 to 1."),
    ] = "auto"
    cold_start: Annotated[
        values.NumberOrName,
        _ranking("How to begin: auto, central, random, or a random share such as 0.2."),
    ] = "auto"
    retrain: Annotated[
        values.RetrainPolicy,
        Option(
            "When: live, every:N (labels), daily:HH:MM or manual.",
            Stale.NOTHING,
            metavar="WHEN",
            is_always_named=True,
        ),
    ] = "live"
    depth: Annotated[
        int,
        Field(ge=1, le=100_000),
        Option(
            "How many tasks a retrain that is not live reorders.",
            Stale.ORDER,
            is_advanced=True,
            is_always_named=True,
        ),
    ] = 2_000
    text_features: Annotated[
        Literal["joined", "sentences", "tfidf"],
        Option(
            "joined suits any language; sentences is for English only; tfidf needs no model and "
            "is faster.",
            Stale.FEATURES,
            Scope.FILES,
            is_advanced=True,
            is_always_named=True,
        ),
    ] = "joined"
    votes: Annotated[
        values.VoteCount,
        Option(
            "People on each task: a number, adaptive (more only where the label is unsure) or "
            "project (as set in Label Studio).",
            Stale.NOTHING,
            metavar="N|adaptive",
        ),
    ] = "project"
    most_votes: Annotated[
        int,
        Field(ge=2, le=values.MOST_VOTES),
        Option("The cap on adaptive votes for a task.", Stale.NOTHING, is_advanced=True),
    ] = 5
    imports: Annotated[
        ImportsAre,
        Option(
            "What imported annotations are: people's votes, experts' truth, which overrules "
            "votes, or machine labels, which are never learnt from.",
            Stale.TASKS,
        ),
    ] = "votes"
    reviewers: Annotated[
        values.EmailAddresses,
        Option(
            "The email addresses of the accounts whose answers settle a task.",
            Stale.TASKS,
            metavar="EMAIL,...",
        ),
    ] = ""
    target: Annotated[
        Annotated[float, Field(gt=0, lt=1)] | None,
        values.ShareOrPercentage,
        Option(
            "The accuracy that is enough, such as 90%. It only advises.",
            Stale.NOTHING,
            metavar="ACCURACY",
            is_share=True,
        ),
    ] = None
    random_share: Annotated[
        float,
        Field(ge=0, le=0.5),
        values.ShareOrPercentage,
        Option(
            "The share of tasks that is served at random, to test the model.",
            Stale.ORDER,
            metavar="SHARE",
            is_always_named=True,
            is_share=True,
        ),
    ] = 0.1
    prelabel: Annotated[bool, Option("Show annotators our model's answer.", Stale.TASKS)] = False
    control: Annotated[
        str,
        Option(
            "Learn only the question of this name, and not all.", Stale.TASKS, Scope.LEARNER, "NAME"
        ),
    ] = ""
    embedding_field: Annotated[
        str,
        Option(
            "Compare tasks by your own vectors, from this field of their data.",
            Stale.TASKS,
            Scope.LEARNER,
            "FIELD",
        ),
    ] = ""

    @property
    def is_live(self) -> bool:
        """Whether the order follows every label."""
        return self.retrain == "live"

    @property
    def rank_arguments(self) -> dict[str, Any]:
        """The arguments for `ranked_batch.rank` that differ from its defaults."""
        return self.model_dump(include=set(names_in(Scope.RANKING)), exclude_defaults=True)

    @property
    def summary(self) -> str:
        """The main options and those that were changed, in words."""
        named = {name for name, entry in OPTIONS.items() if entry.is_always_named}
        named |= self.model_dump(exclude_defaults=True).keys()
        named = named | {"most_votes"} if self.votes == "adaptive" else named - {"most_votes"}
        return ", ".join(f"{name} {self.as_text(name)}" for name in OPTIONS if name in named)

    def as_text(self, name: str) -> str:
        """Write one option's value as people type it."""
        value = getattr(self, name)
        if value is None:
            return ""
        if isinstance(value, bool):
            return "yes" if value else "no"
        return values.percentage(value) if OPTIONS[name].is_share else str(value)

    def config(self, xml: str) -> LabellingConfig:
        """Read a labelling config, as these options narrow it."""
        return read_config(xml).narrowed(self.control, self.embedding_field)

    def stale_since(self, earlier: Options) -> Stale:
        """Tell what the change from `earlier` to these options makes stale."""
        changed = (name for name in OPTIONS if getattr(self, name) != getattr(earlier, name))
        return max((OPTIONS[name].stale for name in changed), default=Stale.NOTHING)


OPTIONS: dict[str, Option] = {
    name: next(each for each in field.metadata if isinstance(each, Option))
    for name, field in Options.model_fields.items()
}


def names_in(*scopes: Scope) -> list[str]:
    """List the options of these scopes."""
    return [name for name, entry in OPTIONS.items() if entry.scope in scopes]
