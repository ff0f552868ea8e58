"""Alpha: the weight of diversity against uncertainty, fixed for one whole ranking."""

from collections.abc import Callable

# From the rows that are labelled, that are not, and that get labelled before the next ranking.
Alpha = Callable[[int, int, float], float]


def unlabelled_share(labelled: int, unlabelled: int, speed: float) -> float:
    """The share of the pool that has no label yet (Cardoso 2012, equation 3.6)."""
    return unlabelled / (labelled + unlabelled)


def by_speed(labelled: int, unlabelled: int, speed: float) -> float:
    """The unlabelled share, counting only the rows that get labelled before the next ranking.

    Section 4.7.1.2 proposes such an alpha and gives no formula. This one equals equation 3.6 if
    all rows get labelled, and is near 0 if the model hears of each label at once.
    """
    coming = min(speed, unlabelled)
    return coming / (labelled + coming)


def fixed(value: float) -> Alpha:
    """An alpha that is always `value`."""
    return lambda labelled, unlabelled, speed: value


ALPHAS: dict[str, Alpha] = {"pool": unlabelled_share, "speed": by_speed}
