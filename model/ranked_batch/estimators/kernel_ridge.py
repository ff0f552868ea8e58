"""Kernel ridge regression, which predicts each row as if it were left out, from one fit."""

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from ranked_batch.arrays import Floats, Rows, blocks, row_dots, sample_rows
from ranked_batch.spaces.squared_euclidean import SquaredEuclidean

RIDGE = 0.3  # The penalty on the weights. Part of the setting measured in benchmarks/crowd.py.
MOST_LANDMARKS = 1_000  # Rows that the kernel is measured to. Set by judgement, to bound the time.
BLOCK = 4_000  # The rows that are handled at once. Set by judgement, to bound the memory.
JITTER = 1e-4  # Copies would make the landmarks' kernel singular.


def kernel_width(squared_distances: Floats, resolution: Floats) -> float:
    """The median squared distance, leaving out copies so that it is never zero."""
    distinct = squared_distances[squared_distances > resolution]
    return float(np.median(distinct)) if len(distinct) else 1.0


def left_out_predictions(
    space: SquaredEuclidean, rows: Rows, targets: Floats, *, sharpness: float
) -> Floats:
    """What the other rows say of each row's targets, less the targets' means.

    The kernel is exp(-sharpness * squared distance / its median). With more rows than landmarks,
    it is Nyström's approximation, so the time grows in step with the rows.
    """
    landmarks = rows[sample_rows(len(rows), MOST_LANDMARKS, seed=0)]
    between = space.distances(landmarks, landmarks)
    rate = -sharpness / kernel_width(between, space.resolution[landmarks])

    def kernel(distances: Floats) -> Floats:
        return np.asarray(np.exp(rate * distances.clip(min=0), dtype=np.float64))

    identity = np.eye(len(landmarks))
    parts = list(blocks(len(rows), BLOCK))
    kernels = [kernel(space.distances(rows[part], landmarks)).astype(np.float32) for part in parts]
    centred = targets - targets.mean(axis=0)
    normal = RIDGE * (kernel(between) + JITTER * identity)
    for some in kernels:
        normal += some.T.astype(np.float64) @ some
    whitening = solve_triangular(cholesky(normal), identity)
    points = [(some @ whitening).astype(np.float32) for some in kernels]
    weights = sum(some.T @ centred[part] for some, part in zip(points, parts, strict=True))
    fitted = np.concatenate([some @ weights for some in points])
    leverages = np.concatenate([row_dots(some, some) for some in points])[:, np.newaxis]
    return np.asarray((fitted - leverages * centred) / (1 - leverages))
