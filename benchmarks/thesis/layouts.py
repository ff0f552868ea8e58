"""The kinds of table: what each measures on a split, and how it sums up the splits."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from benchmarks.thesis.trial import AREAS, Run, Trial
from ranked_batch.advice.impact import LEVELS, variation_shares
from ranked_batch.arrays import Floats
from ranked_batch.simulation.statistics import LEVEL, mean_interval, paired_test

BETTER, TIED, WORSE = "▲", "●", "▼"
MACRO_F1 = AREAS.index("Macro-F1")
REPLICATIONS = 3

Results = Mapping[str, Floats]  # For each data set, what was measured, with the splits first.
Cells = dict[str, list[str]]


class Layout(Protocol):
    title: str
    columns: Sequence[str]

    def measure(self, trial: Trial) -> ArrayLike: ...

    def cells(self, results: Results) -> Cells: ...


def mark(ours: Floats, baseline: Floats) -> str:
    if paired_test(ours, baseline) >= LEVEL:
        return TIED
    return BETTER if ours.mean() > baseline.mean() else WORSE


@dataclass(frozen=True)
class Choice:
    """A score for each column, with its 95% interval. The best, or those tied, are marked."""

    title: str
    columns: Sequence[str]
    score: Callable[[Trial, str], float]
    digits: int
    sign: int = 1  # -1 if less is better.

    def measure(self, trial: Trial) -> ArrayLike:
        return [self.score(trial, name) for name in self.columns]

    def cells(self, results: Results) -> Cells:
        return {name: self._row(scores.T) for name, scores in results.items()}

    def _row(self, columns: Floats) -> list[str]:
        best = columns[(self.sign * columns).mean(axis=1).argmax()]
        leads = [mark(column, best) == TIED for column in columns]
        lead = f" {BETTER if sum(leads) == 1 else TIED}"
        return [
            f"{interval.mean:.{self.digits}f} ± {interval.half_width:.{self.digits}f}"
            + (lead if is_leading else "")
            for interval, is_leading in zip(map(mean_interval, columns), leads, strict=True)
        ]


@dataclass(frozen=True)
class Correlation:
    title: str
    first: Choice
    second: Choice
    columns: Sequence[str] = ("Pearson correlation",)

    def measure(self, trial: Trial) -> ArrayLike:
        return [self.first.measure(trial), self.second.measure(trial)]

    def cells(self, results: Results) -> Cells:
        return {
            name: [f"{np.corrcoef(scores.mean(axis=0))[0, 1]:.2f}"]
            for name, scores in results.items()
        }


@dataclass(frozen=True)
class Factorial:
    """As in the thesis, a replication judges the same rankings again, and averages the splits."""

    title: str
    columns: Sequence[str] = ("A: estimator", "B: similarity", "AB", "Error")

    def measure(self, trial: Trial) -> ArrayLike:
        return [
            [trial.areas(Run(batch=1, levels=levels), replication)[MACRO_F1] for levels in LEVELS]
            for replication in range(REPLICATIONS)
        ]

    def cells(self, results: Results) -> Cells:
        return {
            name: [f"{share:.3f}" for share in variation_shares(areas.mean(axis=0))]
            for name, areas in results.items()
        }


@dataclass(frozen=True)
class Versus:
    """Two cells for each area: the baseline's, and the method's with its mark."""

    title: str
    baseline: Run
    method: Run
    columns: Sequence[str] = AREAS

    def measure(self, trial: Trial) -> ArrayLike:
        return np.column_stack([trial.areas(self.baseline), trial.areas(self.method)])

    def cells(self, results: Results) -> Cells:
        # The last row's pairs are the data sets, which is what gives the thesis's marks there.
        rows = {**results, "average": np.mean(list(results.values()), axis=1)}
        return {
            name: [
                cell
                for baseline, method in areas.transpose(1, 2, 0)
                for cell in (
                    f"{baseline.mean():.2f}",
                    f"{method.mean():.2f} {mark(method, baseline)}",
                )
            ]
            for name, areas in rows.items()
        }
