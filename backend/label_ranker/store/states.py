"""The states of a project's connection and of its retrains. `transitions` moves between them."""

from enum import Enum, IntEnum, StrEnum
from typing import Literal, NamedTuple

JobName = Literal["round", "supply", "review"]  # These are stored, and name the queues.


class Phase(StrEnum):
    """How far a connection is. A paused project keeps its phase, and returns to it."""

    CONNECTING = "connecting"  # Label Studio serves its own order until ours is long enough.
    LIVE = "live"
    DISCONNECTING = "disconnecting"


class PauseReason(Enum):
    """Why a project is paused. Its sentence is what the store keeps, so it must not change."""

    BACKEND_REMOVED = "our backend was removed under Settings > Model"
    ADMIN_ASKED = "an admin asked for that"
    AWAITS_CONSENT = "going live would end the pre-labels of {!r}"
    UNFIT_OPTIONS = "the options that it was added with cannot work"
    SAMPLING_CHANGED = "its task sampling was changed to {!r} in Label Studio"
    VERSION_CHANGED = "its pre-labels were set to come from {!r} in Label Studio"


class Stage(IntEnum):
    """The stages that a deep retrain passes, in order."""

    REQUESTED = 1
    SYNCED = 2  # Every label from before the request has been read.
    RANKED = 3  # The new order is in the slots.
    PUBLISHED = 4  # Label Studio has all of it.


class RetrainState(NamedTuple):
    """For each stage, the number of the last retrain to reach it. One can overtake another."""

    requested: int
    synced: int
    ranked: int
    published: int
    by_admin: int  # The last that an admin asked for.

    def stage_of(self, number: int) -> Stage:
        """Tell how far a retrain is. It gets as far as any later one, which does its work too."""
        reached = (stage for stage in Stage if number <= getattr(self, stage.name.lower()))
        return max(reached, default=Stage.REQUESTED)

    @property
    def stage(self) -> Stage:
        """The stage of the newest retrain."""
        return self.stage_of(self.requested)

    @property
    def awaits_ranking(self) -> bool:
        """Whether the supply job has a retrain to rank."""
        return self.ranked < self.synced

    @property
    def awaits_publishing(self) -> bool:
        """Whether rounds have a ranked retrain to publish."""
        return self.published < self.ranked

    @property
    def admin_is_waiting(self) -> bool:
        """Whether a retrain that an admin asked for is not published yet."""
        return self.published < self.by_admin
