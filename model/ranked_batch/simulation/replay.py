"""Plays a labelling project through, with known answers in place of people."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ranked_batch import checks
from ranked_batch.arrays import Rows
from ranked_batch.pool import Pool
from ranked_batch.ranking import rank


def replay(
    pool: Pool,
    truth: ArrayLike,
    *,
    batch: int | None,
    budget: int | None = None,
    known: ArrayLike = (),
    seed: int = 0,
    **options: Any,
) -> Rows:
    """The order in which the pool's rows get labelled, the `known` rows first.

    Args:
        truth: the class number of every row, or its row of a multi-label matrix. `rank` sees it
            only once the row is labelled.
        batch: the rows labelled between two rankings; None for one single ranking.
        budget: the rows labelled in all, `known` included; None for the whole pool.
        options: passed on to `rank`.
    """
    answers = checks.check_answers(truth, len(pool))
    if (missing := np.flatnonzero(~checks.has_label(answers))).size:
        raise ValueError(f"truth must give every row a class; row {missing[0]} has none")
    order = checks.check_rows("known", known, len(pool))
    if len(np.unique(order)) < len(order):
        raise ValueError(f"known must list each row once; got {order.tolist()}")
    stop = len(pool) if budget is None else min(len(pool), checks.check_count("budget", budget))
    step = stop if batch is None else checks.check_count("batch", batch, 1)
    y = np.full_like(answers, checks.UNLABELLED)
    while len(order) < stop:
        y[order] = answers[order]
        picks = rank(pool, y, min(step, stop - len(order)), seed=seed, **options).indices
        if not len(picks):
            break  # The caller's `candidates` have run out.
        order = np.concatenate([order, picks])
    return order[:stop]
