"""The errors whose text is meant for the user, and how all others are reported."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

log = logging.getLogger("label_ranker")
NO_MEMORY = "There is not enough memory for this. Use a part of the data, or allow more memory."
_QUIET_SECONDS = 60  # By judgement: a lasting failure stays in sight, and does not fill the log.
_reported_at: dict[str, float] = {}


class Problem(Exception):
    """Something the user can put right. The message names the cause and, if known, the fix."""


class StorageProblem(Problem):
    """Our own database or queue failed, so not even the failure can be stored."""


class WrongOptions(Problem):
    """Some options are wrong. `faults` has a sentence for each, by its name."""

    def __init__(self, faults: dict[str, str]) -> None:
        super().__init__(" ".join(faults.values()))
        self.faults = faults


class Unfit(WrongOptions):
    """An option cannot work in this project."""

    def __init__(self, option: str, reason: str) -> None:
        super().__init__({option: f"The option {option} {reason}"})


def explained(error: Exception) -> str:
    """Word an error for the admin. Only a `Problem`'s text is shown, as others may hold secrets."""
    if isinstance(error, Problem):
        return str(error)
    return f"{type(error).__name__}; see the server's log."


@contextmanager
def reported_once() -> Iterator[None]:
    """Log a failure and go on. One that lasts is logged once a minute, however often it is met."""
    try:
        yield
    except Exception as error:
        message = explained(error)
        if time.time() - _reported_at.get(message, 0) > _QUIET_SECONDS:
            _reported_at[message] = time.time()
            log.warning("%s", message, exc_info=not isinstance(error, Problem))
