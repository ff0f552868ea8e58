"""How much the estimator and the similarity each matter: a factorial design (Cardoso, 4.4.3)."""

from dataclasses import dataclass
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from ranked_batch.arrays import Floats, Matrix, Rows
from ranked_batch.simulation.comparison import BASELINE
from ranked_batch.simulation.knn_judge import knn_judge
from ranked_batch.simulation.parallel import ProgressCallback
from ranked_batch.simulation.plan import Plan
from ranked_batch.simulation.run import Options, simulate
from ranked_batch.simulation.statistics import ROUNDING, Interval, area, mean_interval

# Each cell's estimator and similarity: +1 for the real one, -1 for random numbers in its place.
LEVELS = ((-1, -1), (1, -1), (-1, 1), (1, 1))
# The size of the design is set by judgement, so that it takes seconds.
MOST_POOL_ROWS = 300  # The rows that a run puts in order: at most,
FEWEST_POOL_ROWS = 50  # and at least, however long the texts are.
MOST_TERMS = 30_000  # In a sparse pool, as a fit's time grows with the columns that it fills.
ROUNDS = 10  # The rankings in a run.
SPLITS = 6  # The runs of each cell.


class Shares(NamedTuple):
    """The part of the response's variation that each factor explains; 0 if it never varies."""

    estimator: float
    similarity: float
    interaction: float
    error: float


class RandomSimilarity:
    """A `Space` with a uniform random distance for each pair of rows. Its memory is quadratic."""

    def __init__(self, X: Matrix, seed: int) -> None:
        # A stream of its own, or its first row would repeat the random uncertainty.
        random = np.random.default_rng([seed, 1])
        upper = np.triu(random.random((X.shape[0], X.shape[0]), np.float32), 1)
        self._distances = upper + upper.T

    def distances(self, rows: Rows, others: Rows) -> Floats:
        """The distance from each of `rows` to each of `others`."""
        return np.asarray(self._distances[np.ix_(rows, others)])

    def paired(self, rows: Rows, others: Rows) -> Floats:
        """The distance from each of `rows` to the one of `others` in the same place."""
        return np.asarray(self._distances[rows, others])


def cell_options(levels: tuple[int, int], rows: int, seed: int) -> dict[str, Any]:
    """The options of `rank` that put random numbers in place of the factors at level -1."""
    options: dict[str, Any] = {}
    if levels[0] < 0:
        options["uncertainty"] = np.random.default_rng(seed).random(rows)
    if levels[1] < 0:
        options["similarity"] = lambda X: RandomSimilarity(X, seed)
    return options


def effects(responses: ArrayLike) -> Floats:
    """The effect of each factor and of both together, from responses (replications, `LEVELS`)."""
    signs = np.array([(a, b, a * b) for a, b in LEVELS])
    return np.asarray(np.asarray(responses) @ signs / len(LEVELS))


def variation_shares(responses: ArrayLike) -> Shares:
    """Share out the variation of responses (replications, `LEVELS`) among its causes."""
    values = np.asarray(responses, float)
    explained = values.size * effects(values).mean(axis=0) ** 2
    squares = np.append(explained, ((values - values.mean(axis=0)) ** 2).sum())
    total = squares.sum()
    return Shares(*(squares / total if total > ROUNDING else 0 * squares).tolist())


@dataclass(frozen=True)
class Impact:
    """What the estimator and the similarity each gain over random numbers in their place.

    Gains are in the area under the macro-F1 curve. Their intervals cover the luck of the splits.
    """

    plan: Plan
    shares: Shares
    estimator_gain: Interval
    similarity_gain: Interval
    gain_over_random: Interval  # Of both together, over a random order.
    learnt: bool  # Whether the judge clearly beats guessing. If not, the rest means nothing.


def pool_rows(X: Matrix) -> int:
    """How many rows a run of the design can afford to put in order."""
    terms_per_row = X.nnz / X.shape[0] if sparse.issparse(X) else 0
    affordable = max(FEWEST_POOL_ROWS, MOST_TERMS / max(1, terms_per_row))
    return int(min(MOST_POOL_ROWS, X.shape[0] // 2, affordable))


def measure_impact(
    X: Matrix, y: Rows, parts: Options, seed: int, workers: int | None, progress: ProgressCallback
) -> Impact:
    """Simulate `ranked-batch` with and without each of the `parts`: an estimator, a similarity."""
    rows = pool_rows(X)
    chosen = {"strategy": "ranked-batch", **parts}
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
