"""Runs the factorial design on a user's rows, at a size that takes seconds."""

from dataclasses import dataclass
from math import ceil

import numpy as np
from scipy import sparse

from ranked_batch.advice.factorial import LEVELS, Shares, cell_options, effects, variation_shares
from ranked_batch.arrays import Matrix, Rows
from ranked_batch.simulation.comparison import BASELINE
from ranked_batch.simulation.knn_judge import knn_judge
from ranked_batch.simulation.parallel import ProgressCallback
from ranked_batch.simulation.plan import Plan
from ranked_batch.simulation.run import simulate
from ranked_batch.simulation.statistics import Interval, area, mean_interval

MOST_POOL_ROWS = 300
FEWEST_POOL_ROWS = 50
MOST_TERMS = 30_000  # In a sparse pool, as a fit's time grows with the columns that it fills.
ROUNDS = 10
SPLITS = 6


@dataclass(frozen=True)
class Impact:
    """Gains are in the area under the macro-F1 curve, over random numbers in a part's place.

    As in the thesis, their intervals cover the luck of the splits, on these rows.
    """

    plan: Plan
    shares: Shares
    estimator_gain: Interval
    similarity_gain: Interval
    gain_over_random: Interval  # Of both together, over a random order.
    learnt: bool  # Whether the judge clearly beats guessing. If not, the rest means nothing.


def pool_rows(X: Matrix) -> int:
    terms_per_row = X.nnz / X.shape[0] if sparse.issparse(X) else 0
    affordable = max(FEWEST_POOL_ROWS, MOST_TERMS / max(1, terms_per_row))
    return int(min(MOST_POOL_ROWS, X.shape[0] // 2, affordable))


def measure_impact(
    X: Matrix,
    y: Rows,
    *,
    estimator: str,
    similarity: str,
    seed: int,
    workers: int | None,
    progress: ProgressCallback | None,
) -> Impact:
    rows = pool_rows(X)
    chosen = {"strategy": "ranked-batch", "estimator": estimator, "similarity": similarity}
    cells = {str(levels): chosen | cell_options(levels, rows, seed) for levels in LEVELS}
    simulation = simulate(
        X,
        y,
        cells,
        judge=knn_judge,
        budget=rows,
        pool_rows=rows,
        points=rows,
        batch=ceil(rows / ROUNDS),
        splits=SPLITS,
        seed=seed,
        workers=workers,
        progress=progress,
    )
    plan = simulation.plan
    areas = {name: area(plan.sizes, each.macro_f1) for name, each in simulation.curves.items()}
    responses = np.column_stack([areas[name] for name in cells])
    # An effect is half the step from the low level to the high one.
    by_estimator, by_similarity, _ = 2 * effects(responses).T
    return Impact(
        plan=plan,
        # An easy split lifts all four cells alike, which is no error of the design.
        shares=variation_shares(responses - responses.mean(axis=1, keepdims=True)),
        estimator_gain=mean_interval(by_estimator),
        similarity_gain=mean_interval(by_similarity),
        gain_over_random=mean_interval(areas[str((1, 1))] - areas[BASELINE]),
        learnt=simulation.learnt,
    )
