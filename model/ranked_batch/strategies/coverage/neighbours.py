"""Each row's nearest rows: exact in a small pool, searched cell by cell in a large one."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from ranked_batch.arrays import (
    Floats,
    Matrix,
    Rows,
    blocks,
    filled_columns,
    row_dots,
    sample_rows,
    smallest,
    union,
)
from ranked_batch.cores import on_all_cores
from ranked_batch.spaces.squared_euclidean import SquaredEuclidean

# These trade time against missed neighbours. They are set by judgement, and a test counts misses.
EXACT_UP_TO = 10_000  # Up to this many rows, all pairs are measured.
BLOCK = 384  # The rows that are searched for at once.
CELL_SIZE = 200  # The mean number of rows in a cell.
CELLS_PER_ROW = 16  # The nearest cells in whose searches a row takes part.
MOST_SEARCHED = 6_000  # For one cell. Without it, a heap of copies would make the search quadratic.
TRAINING_ROWS_PER_CELL = 40  # The sample that k-means draws the cells from,
TRAINING_STEPS = 5  # and its steps.
SKETCH_COLUMNS = 96  # The main directions of sparse rows in which cells are drawn,
SKETCH_SAMPLE = 5_000  # and the rows that those are found from.
RARE_PRODUCTS_PER_ROW = 4_000  # The work that matching rare columns may take.

Searches = Iterable[tuple[Rows, Rows]]  # Groups of rows, each with the rows to search for them.


def nearest_neighbours(
    space: SquaredEuclidean, members: Rows, count: int, seed: int
) -> tuple[Rows, Floats]:
    """For each member, the places of the `count` nearest, itself included, and their distances."""
    length = len(members)
    count = min(count, length)
    searches: Searches = [(np.arange(length), np.arange(length))]
    if length > EXACT_UP_TO:
        points = space.points(members)
        plan = _sparse_searches if sparse.issparse(points) else _cell_searches
        searches = plan(points, count, seed)
    spare = sample_rows(length, count, seed)  # So that a lonely cell has enough to find.
    neighbours = np.empty((length, count), np.intp)
    distances = np.empty((length, count), np.float32)

    def search(group: tuple[Rows, Rows]) -> None:
        places, others = group[0], union(length, *group, spare)
        found = space.distances(members[places], members[others])
        # A row is its own neighbour, even when it has more copies than there are places.
        found[np.arange(len(places)), np.searchsorted(others, places)] = -np.inf
        columns = smallest(found, count)
        neighbours[places] = others[columns]
        distances[places] = np.take_along_axis(found, columns, axis=1).clip(min=0)

    groups = ((own[part], others) for own, others in searches for part in blocks(len(own), BLOCK))
    on_all_cores(search, groups)
    return neighbours, distances


def _cell_searches(points: Floats, count: int, seed: int) -> Searches:
    """The rows of each k-means cell, with the rows that are close to that cell."""
    centres = _centres(points, seed)
    cells = _nearest_centres(points, centres, CELLS_PER_ROW)
    # Flattened column by column, so that a cell lists its own rows first and the remotest last.
    listed = cells.T.ravel()
    sizes = np.bincount(listed, minlength=len(centres))
    by_cell = np.split(np.argsort(listed, kind="stable") % len(points), sizes.cumsum()[:-1])
    for rows, own in zip(by_cell, np.bincount(cells[:, 0], minlength=len(centres)), strict=True):
        yield rows[:own], rows[:MOST_SEARCHED]


def _sparse_searches(vectors: Matrix, count: int, seed: int) -> Searches:
    """Cells, and the rows that share the most rare columns with a cell's rows.

    Texts are close mainly through rare words, which the cells cannot see.
    """
    rare = _rare_columns(vectors)
    rows_by_column = rare.T.tocsr()
    for members, searched in _cell_searches(_sketch(vectors, seed), count, seed):
        for block in blocks(len(members), BLOCK):
            shared = rare[members[block]] @ rows_by_column
            matches = [
                shared.indices[start + smallest(-shared.data[start:stop], count)]
                for start, stop in pairwise(shared.indptr)
            ]
            yield members[block], np.concatenate([searched, *matches])


def _rare_columns(vectors: Matrix) -> Matrix:
    """As many of the least filled columns as can be matched in linear time."""
    filled = np.bincount(vectors.indices, minlength=vectors.shape[1])
    order = np.argsort(filled, kind="stable")
    is_affordable = np.cumsum(filled[order] ** 2) <= RARE_PRODUCTS_PER_ROW * vectors.shape[0]
    return vectors[:, order[is_affordable]]


def _sketch(vectors: Matrix, seed: int) -> Floats:
    """A few dense columns that keep sparse rows' main directions, to draw the cells in."""
    sample = vectors[sample_rows(vectors.shape[0], SKETCH_SAMPLE, seed)]
    columns = filled_columns(sample)
    directions = randomized_svd(sample[:, columns], SKETCH_COLUMNS, n_iter=2, random_state=seed)[2]
    return np.asarray(normalize(vectors[:, columns] @ directions.T))


def _centres(points: Floats, seed: int) -> Floats:
    """A few steps of k-means. scikit-learn's sums in thread order, so it is not repeatable."""
    count = len(points) // CELL_SIZE
    sample = points[sample_rows(len(points), count * TRAINING_ROWS_PER_CELL, seed)]
    centres = sample[sample_rows(len(sample), count, seed)]
    for _ in range(TRAINING_STEPS):
        cells = _nearest_centres(sample, centres, 1)[:, 0]
        centres = np.stack([sample[cells == cell].mean(axis=0) for cell in np.unique(cells)])
    return centres


def _nearest_centres(points: Floats, centres: Floats, count: int) -> Rows:
    """For each point, its `count` nearest centres, the nearest first."""
    half_squares = row_dots(centres, centres) / 2

    def nearest(block: slice) -> Rows:
        remoteness = half_squares - points[block] @ centres.T
        columns = smallest(remoteness, count)
        order = np.take_along_axis(remoteness, columns, axis=1).argsort(axis=1)
        return np.take_along_axis(columns, order, axis=1)

    return np.concatenate(on_all_cores(nearest, blocks(len(points), BLOCK)))
