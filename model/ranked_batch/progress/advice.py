"""The learning curve, and whether to go on labelling."""

from collections import Counter
from collections.abc import Hashable, Mapping
from typing import Any, Literal, NamedTuple

import numpy as np
from scipy.special import logsumexp

from ranked_batch.progress.curve import Estimate, estimate_accuracy
from ranked_batch.progress.history import History, Stability, Trial

# Accuracy cannot have risen by more than the share of answers that changed. Kappa keeps a rare
# class from hiding in that share.
MOST_CHANGED = 0.015
LEAST_KAPPA = 0.9
STABLE_CHECKS = 3
# The odds against guessing that count as having learnt. Checking often does not wear them down.
LEARNT_ODDS = 1_000
SKILLS = np.linspace(0.05, 0.99, 20)
CURVE_POINTS = 30

Verdict = Literal["keep going", "gains are small", "target met"]


class Progress(NamedTuple):
    verdict: Verdict
    curve: list[Estimate]  # Each point rests on what was known then. The last is the present.
    has_learnt: bool  # Whether the model clearly beats guessing by the classes' shares.
    stability: Stability | None


def assess(
    history: History, labels: Mapping[Any, Hashable], target: float | None = None
) -> Progress:
    """`labels` has every labelled task's label as it now stands."""
    trials = [trial for trial in history.trials if trial.task in labels]
    fair = [trial for trial in trials if trial.is_random]
    sizes, is_right = [t.labels for t in fair], [t.guess == labels[t.task] for t in fair]
    marks = np.unique(np.linspace(0, len(labels), CURVE_POINTS + 1).astype(int)[1:]).tolist()
    curve = [found for mark in marks if (found := estimate_accuracy(sizes, is_right, mark))]
    now = curve[-1] if curve and curve[-1].labels == len(labels) else None
    ranked = [trial for trial in trials if not trial.is_random]
    evidence = max(_evidence(fair, labels), _evidence(ranked, labels))
    has_learnt = bool(evidence > np.log(LEARNT_ODDS))
    latest = history.stability[-STABLE_CHECKS:]
    settled = [each.changed <= MOST_CHANGED and each.kappa >= LEAST_KAPPA for each in latest]
    is_stable = sum(settled) == STABLE_CHECKS

    verdict: Verdict = "keep going"
    if has_learnt and now and target is not None and now.low >= target:
        verdict = "target met"
    elif has_learnt and is_stable and not _is_rising(curve):
        verdict = "gains are small"
    return Progress(verdict, curve if now else [], has_learnt, latest[-1] if latest else None)


def _evidence(trials: list[Trial], labels: Mapping[Any, Hashable]) -> float:
    """The log odds that the guesses know something of the labels, beyond which are common."""
    counts = Counter(labels[trial.task] for trial in trials)
    lifts = np.array(
        [(t.guess == labels[t.task]) * len(trials) / counts[labels[t.task]] for t in trials]
    )
    return float(logsumexp(np.log1p(SKILLS[:, None] * (lifts - 1)).sum(axis=1), b=1 / len(SKILLS)))


def _is_rising(curve: list[Estimate]) -> bool:
    """Whether the random tasks clearly show a gain over the last half of the labels."""
    earlier = [point for point in curve if 2 * point.labels >= curve[-1].labels]
    return bool(earlier) and curve[-1].low > earlier[0].high
