"""What the table of options says of each option, beside its type and default."""

from dataclasses import dataclass
from enum import Enum, IntEnum, auto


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
    RANKING = auto()  # `ranked_batch.rank`, which is handed it. `advise` does not rank.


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
