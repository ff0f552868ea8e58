"""The entry point: checks a request and takes as many picks from its strategy as it asks for."""

from dataclasses import replace
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ranked_batch import checks
from ranked_batch.arrays import Floats, Matrix, Rows, UncertaintyOf
from ranked_batch.method import Method, find_method
from ranked_batch.pool import Pool, as_pool
from ranked_batch.process_settings import one_core
from ranked_batch.spaces import SpaceType
from ranked_batch.strategies.greedy import Picks
from ranked_batch.strategies.request import Request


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
    score: str = "auto",
    similarity: str | SpaceType = "cosine",
    alpha: str | float = "auto",
    speed: float | None = None,
    cold_start: str | float = "auto",
    uncertainty: ArrayLike | UncertaintyOf | None = None,
    weights: ArrayLike | None = None,
    seed: int = 0,
    chosen: ArrayLike | None = None,
    candidates: ArrayLike | None = None,
) -> Ranking:
    """Put the unlabelled rows of X in the order in which to label them.

    An option that is "auto" takes the strategy's own choice.

    Args:
        X: features of shape (rows, columns), dense or sparse, used as given; or a `Pool` of them.
        y: a class number for each row, -1 where unlabelled. For multi-label answers, a 0/1 matrix
            with a column for each class, whose unlabelled rows are all -1.
        k: the most rows to return; None for all. A shorter ranking is a prefix of a longer one.
        strategy: a name in `STRATEGIES`.
        estimator: a name in `ESTIMATORS`, or an unfitted scikit-learn classifier or its name.
        score: a name in `SCORES`: how the estimator's opinion becomes an uncertainty.
        similarity: a name in `SIMILARITIES`: how "ranked-batch" and "brinker" compare rows.
        alpha: their weight for diversity: "pool", "speed" or a number from 0 to 1.
        speed: for alpha="speed", how many rows get labelled before the next ranking; k by default.
        cold_start: how to begin: "central", "random", or a share of the rows to take at random.
        uncertainty: a score in [0, 1] for each row, used instead of an estimator. Or a function
            from row numbers to their scores, which is asked only about the rows that are needed.
        weights: how far to trust each row's label, from 0 to 1, such as a consensus's confidence.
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
    method = find_method(
        strategy=strategy,
        estimator=estimator,
        score=score,
        similarity=similarity,
        alpha=alpha,
        cold_start=cold_start,
    )
    pool = as_pool(X)
    length = len(pool)
    labels = checks.check_answers(y, length)
    is_open = ~checks.has_label(labels)
    unlabelled = int(is_open.sum())
    taken = np.unique(checks.check_rows("chosen", [] if chosen is None else chosen, length))
    taken = taken[is_open[taken]]
    is_open[taken] = False
    if candidates is not None:
        is_open &= np.isin(np.arange(length), checks.check_rows("candidates", candidates, length))
    most = length if k is None else checks.check_count("k", k)
    speed = most if speed is None else checks.check_speed(speed)
    given = None if uncertainty is None else checks.check_uncertainty(uncertainty, length)
    trust = None if weights is None else checks.check_weights(weights, labels)
    seed = checks.check_seed(seed)
    if not (most and is_open.any()):
        return Ranking(np.empty(0, np.intp), np.empty(0))
    request = Request(
        memory=pool.memory,
        labels=labels,
        weights=trust,
        chosen=taken,
        candidates=np.flatnonzero(is_open),
        estimator=method.estimator,
        score=method.score,
        similarity=method.similarity,
        alpha=method.alpha(length - unlabelled, unlabelled, speed),
        uncertainty=given,
        seed=seed,
    )
    # A strategy never learns k, which is what makes every ranking a prefix of a longer one.
    with one_core():
        rows, scores = zip(*islice(_picks(method, request), min(most, length)), strict=True)
    return Ranking(np.array(rows, np.intp), np.array(scores, np.float64))


def _picks(method: Method, request: Request) -> Picks:
    """The cold start's rows, and then the strategy's."""
    opening = method.cold_start(request)
    if not len(opening):
        return method.strategy.picks(request)
    request = replace(
        request,
        chosen=np.union1d(request.chosen, opening),
        candidates=np.setdiff1d(request.candidates, opening),
    )
    rest = method.strategy.picks(request) if len(request.candidates) else iter(())
    following = list(islice(rest, 1))
    # Opening rows have no score of their own. They get one that keeps the list falling.
    score = max([1.0, *(score for _, score in following)])
    return chain(((row, score) for row in opening), following, rest)
