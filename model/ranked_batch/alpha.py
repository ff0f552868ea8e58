"""Alpha: the weight of diversity against uncertainty, fixed for one whole ranking."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ranked_batch.checks import is_share, look_up


class Progress(NamedTuple):
    labelled: int
    unlabelled: int
    speed: float  # How many rows get labelled before the next ranking.


Alpha = Callable[[Progress], float]


def unlabelled_share(progress: Progress) -> float:
    """Cardoso 2012, equation 3.6."""
    return progress.unlabelled / (progress.labelled + progress.unlabelled)


def by_speed(progress: Progress) -> float:
    """The variant that section 4.7.1.2 proposes and gives no formula for.

    This is equation 3.6 over only the rows that get labelled before the next ranking. It is the
    same if that is all of them, and near 0 if the model hears of each label at once.
    """
    coming = min(progress.speed, progress.unlabelled)
    return coming / (progress.labelled + coming)


def fixed(value: float) -> Alpha:
    return lambda progress: value


ALPHAS: dict[str, Alpha] = {"pool": unlabelled_share, "speed": by_speed}


def find_alpha(alpha: Any, *, automatic: Alpha) -> Alpha:
    if is_share(alpha):
        return fixed(float(alpha))
    return look_up("alpha", alpha, {"auto": automatic, **ALPHAS}, otherwise="a number from 0 to 1")
