"""How many more labels it takes until there is an estimate of the accuracy."""

from collections.abc import Container, Sequence
from typing import Any

from ranked_batch.progress.curve import FEWEST_TRIALS, STRETCH
from ranked_batch.progress.history import History, labels_between_fits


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
