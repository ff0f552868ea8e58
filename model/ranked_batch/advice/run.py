"""The entry point: tries every estimator and similarity on the labelled rows."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ranked_batch import checks
from ranked_batch.advice.estimator_advice import EstimatorAdvice, advise_estimator, hold_out_each
from ranked_batch.advice.impact import Impact, measure_impact
from ranked_batch.advice.similarity_advice import SimilarityAdvice, advise_similarity, query_each
from ranked_batch.arrays import Matrix, Rows
from ranked_batch.memory import Memory
from ranked_batch.process_settings import one_core
from ranked_batch.simulation.parallel import ProgressCallback
from ranked_batch.simulation.plan import make_plan

MOST_ROWS = 1_000  # The rows that advice rests on. Like the next, set by judgement for speed.
MOST_CLASSES = 100  # In a sample, where more would leave each too few rows to learn from.


@dataclass(frozen=True)
class Advice:
    """The estimator and the similarity that suit some labelled rows, with the evidence."""

    rows: Rows  # The labelled rows that it rests on.
    estimators: EstimatorAdvice
    similarities: SimilarityAdvice
    impact: Impact

    @property
    def estimator(self) -> str:
        """The name of the recommended estimator."""
        return self.estimators.choice.name

    @property
    def similarity(self) -> str:
        """The name of the recommended similarity."""
        return self.similarities.choice.name


def advise(
    X: Matrix,
    y: ArrayLike,
    *,
    seed: int = 0,
    workers: int | None = None,
    progress: ProgressCallback = None,
) -> Advice:
    """Recommend an estimator and a similarity for `rank`, and measure how much each matters.

    Args:
        X: features of shape (rows, columns), dense or sparse, used as given.
        y: a class number for each row. Rows with -1 are left out; of more than 1,000 others,
            a sample is used.
        seed: fixes every random choice.
        workers: the processes to use; None for all cores. The result is the same.
        progress: called with the factorial design's runs done and its runs in all.

    Raises:
        ValueError: for bad input, too few labels or one class, naming what is needed.

    Example:
        >>> from sklearn.datasets import load_iris
        >>> advise(*load_iris(return_X_y=True)).similarity
        'cosine'
    """
    X = checks.check_features(X)
    labels = checks.check_labels(y, X.shape[0])
    seed = checks.check_seed(seed)
    rows = rows_to_use(labels, seed)
    X, truth = X[rows], np.unique(labels[rows], return_inverse=True)[1]
    memory = Memory(X)
    with one_core():
        estimators = advise_estimator(hold_out_each(memory, truth, seed), truth, seed)
        similarities = advise_similarity(query_each(memory, truth), seed)
    parts = {"estimator": estimators.choice.name, "similarity": similarities.choice.name}
    impact = measure_impact(X, truth, parts, seed, workers, progress)
    return Advice(rows, estimators, similarities, impact)


def rows_to_use(labels: Rows, seed: int) -> Rows:
    """The labelled rows, or a sample with their class shares and two rows of even a rare class."""
    labelled = make_plan(labels).rows  # Refuses what the factorial design could not run on.
    if len(labelled) <= MOST_ROWS:
        return labelled
    random = np.random.default_rng(seed)
    classes, counts = np.unique(labels[labelled], return_counts=True)
    turns = np.full(len(labels), np.inf)
    for number in classes[np.argsort(-counts, kind="stable")[:MOST_CLASSES]]:
        members = random.permutation(np.flatnonzero(labels == number))
        turns[members] = (np.arange(len(members)) - 1) / len(members)
    first = np.argsort(turns, kind="stable")[:MOST_ROWS]
    return np.asarray(np.sort(first[np.isfinite(turns[first])]))
