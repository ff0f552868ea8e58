"""Times both strategies, and a plain incremental NumPy loop, on made-up sentence vectors.

Run it as `python benchmarks/ranking.py`; `--help` lists the sizes that can be changed.
"""

import statistics
import time
from collections.abc import Callable
from functools import partial

import click
import numpy as np
from rich.console import Console
from rich.table import Table

from ranked_batch import STRATEGIES, Pool, rank
from ranked_batch.arrays import Floats, Rows

HEAD = 36
ANNOTATORS = 12
WARM_ROUNDS = 7
LOOP_PICKS = 500
LATENT_COLUMNS = 48


def make_vectors(rows: int, columns: int, classes: int) -> tuple[Floats, Rows]:
    """Unit vectors in overlapping classes that, like text, vary in fewer ways than columns."""
    random = np.random.default_rng(0)

    def normal(shape: tuple[int, int]) -> Floats:
        return random.standard_normal(shape, np.float32)

    truth = random.integers(classes, size=rows)
    latent = normal((classes, LATENT_COLUMNS))[truth] + normal((rows, LATENT_COLUMNS))
    X = latent @ normal((LATENT_COLUMNS, columns)) + 4 * normal((rows, columns))
    return X / np.linalg.norm(X, axis=1, keepdims=True), truth


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def plain_loop(X: Floats, y: Rows, k: int) -> None:
    """The thesis formula with one pass over the pool a pick, its uncertainty given for free."""
    is_open = y < 0
    alpha = float(is_open.mean())
    uncertainty = np.random.default_rng(0).random(len(X), np.float32)
    similarity = np.abs(X @ X[~is_open].T).max(axis=1, initial=0)
    for _ in range(k):
        scores = alpha * (1 - similarity) + (1 - alpha) * uncertainty
        pick = np.where(is_open, scores, -1).argmax()
        is_open[pick] = False
        np.maximum(similarity, np.abs(X @ X[pick]), out=similarity)


def time_strategy(strategy: str, X: Floats, y: Rows, truth: Rows, depth: int) -> list[float]:
    cold = seconds(lambda: rank(X, y, HEAD, strategy=strategy))
    pool, y = Pool(X), y.copy()
    prepare = seconds(lambda: pool.prepare(strategy))
    ranked = partial(rank, pool, y, strategy=strategy)
    warm = []
    for _ in range(WARM_ROUNDS):
        answered, held = np.split(ranked(2 * ANNOTATORS).indices, [ANNOTATORS])
        y[answered] = truth[answered]
        warm.append(seconds(partial(ranked, HEAD, chosen=held)))
    return [prepare, cold, statistics.median(warm), seconds(partial(ranked, depth))]


@click.command(context_settings={"show_default": True})
@click.option("--rows", default=50_000)
@click.option("--columns", default=384)
@click.option("--classes", default=77)
@click.option("--labels", default=600)
@click.option("--depth", default=20_000, help="Picks in the deep ranking.")
def main(rows: int, columns: int, classes: int, labels: int, depth: int) -> None:
    """Print the seconds that a cold, a warm and a deep ranking take."""
    X, truth = make_vectors(rows, columns, classes)
    y = np.where(np.arange(rows) < labels, truth, -1)
    table = Table(
        *("seconds", "prepare", f"cold, k={HEAD}", f"warm, k={HEAD}", f"deep, k={depth:,}"),
        title=f"{rows:,} x {columns}, {classes} classes, {labels:,} labels",
        caption=f"Warm: the median round of {ANNOTATORS} new labels, fit included. "
        f"The loop fits nothing, and its deep time is extrapolated from {LOOP_PICKS} picks.",
    )
    for strategy in STRATEGIES:
        times = time_strategy(strategy, X, y, truth, depth)
        table.add_row(strategy, *(f"{value:.3f}" for value in times))
    head, longer = (seconds(partial(plain_loop, X, y, k)) for k in (HEAD, LOOP_PICKS))
    deep = head + (longer - head) * (depth - HEAD) / (LOOP_PICKS - HEAD)
    table.add_row("plain NumPy loop", "-", f"{head:.3f}", "-", f"{deep:.3f}")
    Console().print(table)


if __name__ == "__main__":
    main()
