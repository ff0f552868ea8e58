"""How much the estimator and the similarity each matter (Cardoso 2012, section 4.4.3)."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ranked_batch.arrays import Floats, Matrix, Rows
from ranked_batch.simulation.statistics import ROUNDING

# Each cell's estimator and similarity: +1 for the real one, -1 for random numbers in its place.
LEVELS = ((-1, -1), (1, -1), (-1, 1), (1, 1))


class Shares(NamedTuple):
    """The part of the response's variation that each explains. All 0 if it never varies."""

    estimator: float
    similarity: float
    interaction: float
    error: float


class RandomSimilarity:
    """A uniform random number for each pair of rows. Its memory is quadratic."""

    def __init__(self, X: Matrix, seed: int) -> None:
        # A stream of its own, or its first row would repeat the random uncertainty.
        random = np.random.default_rng([seed, 1])
        upper = np.triu(random.random((X.shape[0], X.shape[0]), np.float32), 1)
        self._distances = upper + upper.T

    def distances(self, rows: Rows, others: Rows) -> Floats:
        return np.asarray(self._distances[np.ix_(rows, others)])

    def paired(self, rows: Rows, others: Rows) -> Floats:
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
    """qA, qB and qAB in each replication, from responses of shape (replications, `LEVELS`)."""
    signs = np.array([(a, b, a * b) for a, b in LEVELS])
    return np.asarray(np.asarray(responses) @ signs / len(LEVELS))


def variation_shares(responses: ArrayLike) -> Shares:
    """Allocate the variation of responses of shape (replications, `LEVELS`)."""
    values = np.asarray(responses, float)
    explained = values.size * effects(values).mean(axis=0) ** 2
    squares = np.append(explained, ((values - values.mean(axis=0)) ** 2).sum())
    total = squares.sum()
    return Shares(*(squares / total if total > ROUNDING else 0 * squares).tolist())
