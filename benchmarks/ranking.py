"""Times `ranked-batch` and `auto` against their peers, warm, and as the pool grows.

Run it as `python -m benchmarks.ranking`, on an idle machine, after `make bench`.
"""

import tracemalloc
from collections.abc import Iterator
from functools import partial
from types import SimpleNamespace

import click
import numpy as np

from benchmarks.command import print_table
from benchmarks.timing import clustered, first_labels, seconds, structureless
from ranked_batch import Pool, rank
from ranked_batch.arrays import Floats, Rows
from ranked_batch.strategies.greedy import TIE, first_best

ROWS, LABELS, PICKS = 100_000, 1_000, 1_000
NEW_LABELS = 12
MODAL_PICKS = 4
HERDING_ROWS, HERDING_PICKS = 20_000, 100
REPEATS = 5
STRATEGIES = ("ranked-batch", "auto")


def plain_loop(X: Floats, y: Rows, uncertainty: Floats) -> list[int]:
    """The thesis's formula on unit vectors, with one pass over the pool a pick."""
    is_open = y < 0
    alpha = float(is_open.mean())
    similarity = np.abs(X @ X[~is_open].T).max(axis=1)
    picks = []
    for _ in range(PICKS):
        scores = alpha * (1 - similarity) + (1 - alpha) * uncertainty
        picks.append(first_best(np.where(is_open, scores, -1), TIE))
        is_open[picks[-1]] = False
        np.maximum(similarity, np.abs(X @ X[picks[-1]]), out=similarity)
    return picks


def modal_seconds(X: Floats, y: Rows, uncertainty: Floats) -> float:
    """Extrapolated from its first picks. Later ones only get slower, as more rows are taken."""
    from modAL.batch import ranked_batch

    learner = SimpleNamespace(X_training=X[y >= 0], on_transformed=False)
    pool, scores = X[y < 0], uncertainty[y < 0]
    few = seconds(lambda: ranked_batch(learner, pool, scores, MODAL_PICKS, "cosine", n_jobs=None))
    return few / MODAL_PICKS * PICKS


def warm_seconds(X: Floats, truth: Rows, labels: int, strategy: str) -> float:
    pool, y = Pool(X), first_labels(truth, labels)
    ranked = partial(rank, pool, y, PICKS, strategy=strategy)
    times = []
    for answered in np.split(ranked().indices[: REPEATS * NEW_LABELS], REPEATS):
        y[answered] = truth[answered]
        times.append(seconds(ranked))
    return float(np.median(times))


def against_peers(X: Floats, truth: Rows) -> dict[str, str]:
    y = first_labels(truth, LABELS)
    uncertainty = np.random.default_rng(1).random(len(X), np.float32)
    given = partial(rank, X, y, PICKS, strategy="ranked-batch", uncertainty=uncertainty)
    literal: list[int] = []
    loop = seconds(lambda: literal.extend(plain_loop(X, y, uncertainty)))
    modal, ours = modal_seconds(X, y, uncertainty), seconds(given, REPEATS)
    thesis, auto = (seconds(partial(rank, X, y, PICKS, strategy=s), REPEATS) for s in STRATEGIES)
    return {
        "A plain incremental NumPy loop, uncertainty given": f"{loop:.2f} s",
        "modAL's `ranked_batch`, uncertainty given (extrapolated)": f"{modal:,.0f} s",
        "`ranked-batch`, uncertainty given": (
            f"{ours:.2f} s: {loop / ours:.1f}x the loop, {modal / ours:,.0f}x modAL"
        ),
        "Its picks that are the loop's, place for place": f"{(given().indices == literal).sum():,}",
        "`ranked-batch` with its kNN": f"{thesis:.2f} s: {loop / thesis:.1f}x the loop",
        "`auto` with its estimator": f"{auto:.2f} s: {auto / thesis:.1f} times as long",
    } | {
        f"`{strategy}`, warm at {labels:,} labels": (
            f"{1000 * warm_seconds(X, truth, labels, strategy):.0f} ms"
        )
        for strategy in STRATEGIES
        for labels in (LABELS, 5 * LABELS)
    }


def against_max_herding() -> Iterator[list[str]]:
    from skactiveml.pool import MaxHerding

    X, y = clustered(HERDING_ROWS)[0], np.full(HERDING_ROWS, -1)
    theirs = seconds(lambda: MaxHerding(missing_label=-1).query(X, y, batch_size=HERDING_PICKS))
    ours = seconds(partial(rank, X, y, HERDING_PICKS), REPEATS)
    yield [f"{theirs:.1f} s", f"{ours:.2f} s: {theirs / ours:.0f}x"]


def as_the_pool_grows() -> Iterator[list[str]]:
    for rows in (10_000, 100_000, 1_000_000):
        X, truth = clustered(rows)
        cells = []
        for strategy in STRATEGIES:
            ranked = partial(rank, X, first_labels(truth, LABELS), PICKS, strategy=strategy)
            time = seconds(ranked, 3)
            tracemalloc.start()
            ranked()
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            cells.append(f"{time:.2f} s, {peak / 1e6:,.0f} MB")
        yield [f"{rows:,}", f"{X.nbytes / 1e6:,.0f} MB", *cells]


@click.command()
def main() -> None:
    """Print three tables. MaxHerding alone needs about three minutes and several GB."""
    first, second = (against_peers(*make(ROWS)) for make in (clustered, structureless))
    print_table(["", "Clustered", "Structureless"], ([n, first[n], second[n]] for n in first))
    print_table(["Rows", "Features", *STRATEGIES], as_the_pool_grows())
    print_table(["MaxHerding", "auto"], against_max_herding())


if __name__ == "__main__":
    main()
