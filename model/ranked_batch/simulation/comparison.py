"""Compares methods' curves over the whole run and phase by phase (Cardellino et al., table 1)."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from ranked_batch.arrays import Floats, Rows
from ranked_batch.simulation.statistics import (
    LEVEL,
    Interval,
    Saving,
    area,
    holm,
    labels_saved,
    mean_interval,
    paired_test,
)

BASELINE = "random"
WHOLE = "whole run"
EARLY = "first 20%"
PHASES = {
    "1st half": (0, 0.5),
    "2nd half": (0.5, 1),
    "1st quarter": (0, 0.25),
    "2nd quarter": (0.25, 0.5),
    "3rd quarter": (0.5, 0.75),
    "4th quarter": (0.75, 1),
}
PARTS = {WHOLE: (0, 1), EARLY: (0, 0.2), **PHASES}

Verdict = Literal["better", "worse", "unclear"]
Gains = dict[tuple[str, str, str], Floats]  # By part and pair of methods: a value for each split.


@dataclass(frozen=True)
class Difference:
    """One method's area minus another's. `adjusted_p` allows for the tests made beside it."""

    gain: Interval
    p: float
    adjusted_p: float
    verdict: Verdict


@dataclass(frozen=True)
class Part:
    """The methods' results over one stretch of the run, with every pair compared both ways."""

    first_size: int
    last_size: int
    areas: dict[str, Interval]
    differences: dict[tuple[str, str], Difference]

    @property
    def leader(self) -> str:
        """The method with the greatest mean area, which may be luck: see `beaten`."""
        return max(reversed(self.areas), key=lambda name: self.areas[name].mean)

    @property
    def beaten(self) -> list[str]:
        """The methods that the leader is clearly ahead of."""
        return [
            second
            for (first, second), difference in self.differences.items()
            if first == self.leader and difference.verdict == "better"
        ]


@dataclass(frozen=True)
class Comparison:
    """The results in each of the `PARTS`, and the labels that each method saves."""

    parts: dict[str, Part]
    savings: dict[str, Saving]

    def against_baseline(self, method: str) -> Difference:
        """How far a method is ahead of random order over the whole run."""
        return self.parts[WHOLE].differences[method, BASELINE]

    def verdict(self, method: str) -> Verdict:
        """Whether a method is clearly better or worse than random order over the whole run."""
        return self.against_baseline(method).verdict


def compare(
    sizes: Rows, curves: Mapping[str, Floats], *, overlap: float = 0, learnt: bool = True
) -> Comparison:
    """Compare curves of shape (splits, points), one of which is named "random".

    `overlap` is as in `mean_interval`. Unless the judge `learnt` something, no difference is clear.
    """
    parts = {}
    main: Gains = {}
    others: Gains = {}
    for part, shares in PARTS.items():
        areas = {name: area(sizes, scores, *shares) for name, scores in curves.items()}
        intervals = {name: mean_interval(each, overlap=overlap) for name, each in areas.items()}
        first_size, last_size = (int(max(sizes[0], share * sizes[-1])) for share in shares)
        parts[part] = Part(first_size, last_size, intervals, {})
        for first, second in combinations(curves, 2):
            # The main question does not pay for the many tests of phases and rivals.
            family = main if part == WHOLE and BASELINE in (first, second) else others
            family[part, first, second] = areas[first] - areas[second]
    for family in (main, others):
        _add_differences(parts, family, overlap, learnt)
    means = {name: scores.mean(axis=0) for name, scores in curves.items()}
    baseline = means.pop(BASELINE)
    savings = {name: labels_saved(sizes, mean, baseline) for name, mean in means.items()}
    return Comparison(parts, savings)


def _add_differences(parts: dict[str, Part], gains: Gains, overlap: float, learnt: bool) -> None:
    """Test these gains as one family, and enter each in its part, both ways round."""
    p_values = [paired_test(gain, 0, overlap=overlap) for gain in gains.values()]
    for key, p, adjusted in zip(gains, p_values, holm(p_values).tolist(), strict=True):
        part, first, second = key
        for pair, sign in (((first, second), 1), ((second, first), -1)):
            gain = mean_interval(sign * gains[key], overlap=overlap)
            direction: Verdict = "better" if gain.mean > 0 else "worse"
            verdict = direction if learnt and adjusted < LEVEL else "unclear"
            parts[part].differences[pair] = Difference(gain, p, adjusted, verdict)
