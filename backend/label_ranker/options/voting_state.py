"""What we must remember while we decide how many votes a project's tasks get."""

from typing import Literal

from pydantic import BaseModel

Votes = int | Literal["adaptive"]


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
