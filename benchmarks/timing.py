"""Made-up pools and a stopwatch, for the speed benchmarks."""

import time
from collections.abc import Callable

import numpy as np

from ranked_batch.arrays import Floats, Rows, blocks

COLUMNS = 384
CLASSES = 77
LATENT_COLUMNS = 48


def clustered(rows: int) -> tuple[Floats, Rows]:
    """Unit vectors in overlapping classes that, like text, vary in fewer ways than columns."""
    random = np.random.default_rng(0)

    def normal(*shape: int) -> Floats:
        return random.standard_normal(shape, np.float32)

    centres, mixing = normal(CLASSES, LATENT_COLUMNS), normal(LATENT_COLUMNS, COLUMNS)
    truth = random.integers(CLASSES, size=rows)
    X = np.empty((rows, COLUMNS), np.float32)
    for block in blocks(rows, 10_000):
        latent = centres[truth[block]]
        part = (latent + normal(*latent.shape)) @ mixing + 4 * normal(len(latent), COLUMNS)
        X[block] = part / np.linalg.norm(part, axis=1, keepdims=True)
    return X, truth


def structureless(rows: int) -> tuple[Floats, Rows]:
    """Random directions, where no row is near another: the worst case for a lazy search."""
    X = np.random.default_rng(0).standard_normal((rows, COLUMNS), np.float32)
    X /= np.linalg.norm(X, axis=1, keepdims=True)
    return X, X[:, :10].argmax(axis=1)


def first_labels(truth: Rows, count: int) -> Rows:
    return np.where(np.arange(len(truth)) < count, truth, -1)


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median wall time."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def wall_and_processor_seconds(work: Callable[[], object]) -> tuple[float, float]:
    start = time.process_time()
    return seconds(work), time.process_time() - start
