"""The learning curve, how many labels it still needs, and whether to go on labelling."""

from collections.abc import Container, Hashable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from ranked_batch.progress.curve import FEWEST_TRIALS, STRETCH, Drift, Estimate, estimate_accuracy
from ranked_batch.progress.history import History, Stability, labels_between_fits
from ranked_batch.progress.skill import Skill, judge_skill

# When predictions count as settled; set by judgement, and measured in benchmarks/stopping.py.
MOST_CHANGED = 0.015  # Accuracy cannot have risen by more than the share of answers that changed.
LEAST_KAPPA = 0.9  # Keeps a rare class from hiding in that share.
STABLE_CHECKS = 3  # The checks in a row that must pass both.
CURVE_POINTS = 30  # The most points of the learning curve; enough for a chart.
_NO_DRIFT = Drift()

StoppingAdvice = Literal["keep going", "gains are small", "target met"]


class Assessment(NamedTuple):
    """How good a model is, and whether to go on labelling."""

    verdict: StoppingAdvice
    curve: list[Estimate]  # Each point rests on what was known then. The last is the present.
    skill: Skill
    stability: Stability | None

    @property
    def has_learnt(self) -> bool:
        """Whether the model has shown that it beats guessing."""
        return self.skill.level == "learnt"


def assess(
    history: History,
    labels: Mapping[Any, Hashable],
    target: float | None = None,
    not_asked: Hashable = None,
    drift: Drift = _NO_DRIFT,
) -> Assessment:
    """Draw the learning curve and advise whether to stop, given each task's present label.

    Tasks with the label `not_asked` test nothing: they did not show this sub-question.
    """
    asked = {task: label for task, label in labels.items() if label != not_asked}
    fair = [trial for trial in history.trials if trial.is_random and trial.task in asked]
    sizes, is_right = [t.labels for t in fair], [t.guess == labels[t.task] for t in fair]
    marks = np.unique(np.linspace(0, len(labels), CURVE_POINTS + 1).astype(int)[1:]).tolist()
    curve = [found for mark in marks if (found := estimate_accuracy(sizes, is_right, mark))]
    now = curve[-1] if curve and curve[-1].labels == len(labels) else None
    if now:
        now = curve[-1] = drift.widened(now)
    skill = judge_skill(history, asked)
    has_learnt = skill.level == "learnt"
    latest = history.stability[-STABLE_CHECKS:]
    settled = [each.changed <= MOST_CHANGED and each.kappa >= LEAST_KAPPA for each in latest]
    is_stable = sum(settled) == STABLE_CHECKS

    verdict: StoppingAdvice = "keep going"
    if has_learnt and now and target is not None and now.low >= target:
        verdict = "target met"
    elif has_learnt and is_stable and not _is_rising(curve):
        verdict = "gains are small"
    return Assessment(verdict, curve if now else [], skill, latest[-1] if latest else None)


def labels_to_first_estimate(
    history: History, order: Sequence[Any], randoms: Container[Any], rate: float
) -> int:
    """How many labels after those in `order` it takes to get an estimate, counted fit by fit.

    `randoms` are those of them that test the model, and `rate`, above 0, is the share of the
    coming labels that will.
    """
    learnt = set(history.learnt)
    # For each test so far, the number of labels of the model that takes it.
    sizes = [trial.labels for trial in history.trials if trial.is_random and trial.task in randoms]
    sizes += [len(learnt) for task in order if task in randoms and task not in learnt]
    # Random tasks come at even intervals, so the labels since the last count towards the next.
    since = next((n for n, task in enumerate(reversed(order)) if task in randoms), 0)
    start = len(order) - (since if since * rate < 1 else 0)
    total = sum(task in learnt for task in order)
    while True:
        total += max(labels_between_fits(total), total // 100)
        kept = sum(size * STRETCH >= total for size in sizes)
        coming = rate * max(total - max(start, total / STRETCH), 0)
        if total > len(order) and kept + coming >= FEWEST_TRIALS:
            return total - len(order)


def _is_rising(curve: list[Estimate]) -> bool:
    """Whether the random tasks clearly show a gain over the last half of the labels."""
    earlier = [point for point in curve if 2 * point.labels >= curve[-1].labels]
    return bool(earlier) and curve[-1].low > earlier[0].high
