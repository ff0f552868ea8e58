"""Tells a real lead from one that another sample of rows could reverse."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from ranked_batch.arrays import Rows
from ranked_batch.simulation.statistics import LEVEL

RESAMPLES = 200  # The bootstrap samples behind an interval. Set by judgement, as is the next.
WEAKNESS = 0.05  # An entrant is ruled out if it clearly lacks this share of the best quality.

type Scoring[Entry] = Callable[[Entry, Rows], float]  # An entrant's score on some of the rows.


class Contest:
    """Each entrant's score, higher being better, on all rows and on resamples of them."""

    def __init__[Entry](
        self, entrants: Mapping[str, Entry], score: Scoring[Entry], rows: Rows, seed: int
    ) -> None:
        # Rows are resampled, not splits: more splits of the same few rows add no evidence.
        resamples = np.random.default_rng(seed).choice(rows, (RESAMPLES, len(rows)))
        self.scores = {name: score(entry, rows) for name, entry in entrants.items()}
        self.resampled = {
            name: np.array([score(entry, resample) for resample in resamples])
            for name, entry in entrants.items()
        }
        self.order = sorted(self.scores, key=self.scores.__getitem__, reverse=True)  # Best first.

    def beats(self, first: str, second: str, by: float = 0) -> bool:
        """Whether the lead is over `by`, and its 95% bootstrap interval is above zero."""
        leads = self.resampled[first] - self.resampled[second]
        is_sure = np.quantile(leads, LEVEL / 2) > 0
        return bool(is_sure and self.scores[first] - self.scores[second] > by)


class Recommendation(NamedTuple):
    """The entrant to use, and how the others stand against it."""

    name: str
    tied: list[str]  # Not clearly behind it.
    weak: list[str]  # Ruled out, as clearly worse than the best in quality.
    overruled: list[str]  # The weak ones that the criterion alone puts ahead of it.


def choose(criterion: Contest, quality: Contest, negligible: float) -> Recommendation:
    """The best by the criterion, of those that are not clearly worse in quality than another.

    Both of the thesis's criteria can be won by being useless. Always answering the class shares
    is well calibrated, and finding all rows equally far has an even average precision.
    """
    best, order = quality.order[0], criterion.order
    weak = [name for name in order if quality.beats(best, name, WEAKNESS * quality.scores[best])]
    first, *others = (name for name in order if name not in weak)
    tied = [name for name in others if not criterion.beats(first, name, negligible)]
    return Recommendation(first, tied, weak, order[: order.index(first)])
