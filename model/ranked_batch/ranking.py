"""The entry point: checks a request and takes as many picks from its strategy as it asks for."""

from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ranked_batch import checks
from ranked_batch.arrays import Floats, Matrix, Rows
from ranked_batch.estimators import find_estimator
from ranked_batch.pool import Pool
from ranked_batch.process_settings import one_core
from ranked_batch.spaces import SIMILARITIES
from ranked_batch.strategies import STRATEGIES
from ranked_batch.strategies.base import Request


class Ranking(NamedTuple):
    """Row numbers, best first, and the score that each had when it was picked."""

    indices: Rows
    scores: Floats


def rank(
    X: Pool | Matrix,
    y: ArrayLike,
    k: int | None = None,
    *,
    strategy: str = "auto",
    estimator: Any = "auto",
    similarity: str = "cosine",
    uncertainty: ArrayLike | None = None,
    seed: int = 0,
    chosen: ArrayLike | None = None,
    candidates: ArrayLike | None = None,
) -> Ranking:
    """Put the unlabelled rows of X in the order in which to label them.

    Args:
        X: features of shape (rows, columns), dense or sparse, used as given; or a `Pool` of them.
        y: a class number for each row, -1 where unlabelled.
        k: the most rows to return; None for all. A shorter ranking is a prefix of a longer one.
        strategy: a name in `STRATEGIES`.
        estimator: "auto", "knn", "logistic", "trees" or an unfitted scikit-learn classifier.
        similarity: how "ranked-batch" compares rows.
        uncertainty: a score in [0, 1] for each row, used instead of an estimator.
        seed: fixes every random choice.
        chosen: unlabelled rows to treat as already ranked. They are not returned.
        candidates: the only rows that may be returned. The others still count as part of the pool.

    Raises:
        ValueError: for bad input, naming the value and what is valid.

    Example:
        >>> X = [[1.0, 0.0], [0.9, 0.1], [0.0, 1.0]]
        >>> rank(X, [0, -1, -1]).indices.tolist()
        [2, 1]
    """
    method = checks.look_up("strategy", strategy, STRATEGIES)
    pool = X if isinstance(X, Pool) else Pool(X)
    length = len(pool)
    labels = checks.check_labels(y, length)
    is_open = labels == checks.UNLABELLED
    taken = np.unique(checks.check_rows("chosen", [] if chosen is None else chosen, length))
    taken = taken[is_open[taken]]
    is_open[taken] = False
    if candidates is not None:
        is_open &= np.isin(np.arange(length), checks.check_rows("candidates", candidates, length))
    request = Request(
        memory=pool.memory,
        labels=labels,
        chosen=taken,
        candidates=np.flatnonzero(is_open),
        estimator=find_estimator(estimator, automatic=method.estimator),
        similarity=checks.look_up("similarity", similarity, SIMILARITIES),
        uncertainty=None if uncertainty is None else checks.check_uncertainty(uncertainty, length),
        seed=checks.check_seed(seed),
    )
    count = min(len(request.candidates), length if k is None else checks.check_count("k", k))
    # A strategy never learns k, which is what makes every ranking a prefix of a longer one.
    with one_core():
        picks = list(islice(method.picks(request), count))
    return Ranking(
        np.array([row for row, _ in picks], np.intp), np.array([score for _, score in picks])
    )
