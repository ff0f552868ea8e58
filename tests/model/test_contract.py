"""What every strategy promises, on ordinary pools and awkward ones."""

import numpy as np
import pytest
from scipy import sparse

from ranked_batch import STRATEGIES, Pool, rank

pytestmark = [
    pytest.mark.filterwarnings("error"),
    pytest.mark.parametrize("strategy", STRATEGIES),
]

ROWS = 240
BLOBS = np.random.default_rng(0).normal(size=(ROWS, 8)) + 3 * np.eye(8)[np.arange(ROWS) % 4]
WORDS = sparse.random_array((ROWS, 400), density=0.02, rng=0, format="csr")
FEATURES = {
    "table": BLOBS,
    "wide float32": np.tile(BLOBS, 30).astype(np.float32),
    "integers": BLOBS.round().astype(int),
    "one column": BLOBS[:, :1],
    "constant column": np.column_stack([BLOBS, np.full(ROWS, 7.0)]),
    "copies": np.repeat(BLOBS[:3], ROWS // 3, axis=0),
    "all zero": np.zeros((ROWS, 3)),
    "sparse": WORDS,
    "sparse with empty rows": sparse.coo_matrix(WORDS * (np.arange(ROWS) % 3 > 0)[:, None]),
    "sparse all zero": sparse.csr_array((ROWS, 5)),
}


def labels(*classes):
    return np.array([*classes, *[-1] * (ROWS - len(classes))])


SOME_LABELS = labels(*np.arange(24) % 4)
LABELS = {
    "no labels": labels(),
    "one class": labels(2, 2, 2),
    "classes not yet seen": labels(0, 70),
    "a class for every label": labels(*range(30)),
}


@pytest.mark.parametrize("y", LABELS.values(), ids=LABELS)
@pytest.mark.parametrize("X", FEATURES.values(), ids=FEATURES)
def test_ranks_every_unlabelled_row_once_with_falling_scores(strategy, X, y):
    indices, scores = rank(X, y, strategy=strategy)

    assert sorted(indices) == np.flatnonzero(y < 0).tolist()
    assert np.isfinite(scores).all()
    assert np.diff(scores).max() <= 1.1e-5  # The thesis's tie rule allows that much.


@pytest.mark.parametrize("X", [BLOBS, WORDS], ids=["dense", "sparse"])
@pytest.mark.parametrize("k", [0, 1, 37, 10_000])
def test_a_short_ranking_is_a_prefix_of_the_full_one(strategy, X, k):
    full = rank(X, SOME_LABELS, strategy=strategy, seed=3)
    short = rank(X, SOME_LABELS, k, strategy=strategy, seed=3)

    assert short.indices.tolist() == full.indices[:k].tolist()
    assert short.scores.tolist() == full.scores[:k].tolist()


@pytest.mark.parametrize(
    ("X", "y", "expected"),
    [(np.empty((0, 3)), [], []), ([[1, 2]], [0], []), ([[1, 2]], [-1], [0])],
    ids=["no rows", "all labelled", "one row"],
)
def test_the_smallest_pools(strategy, X, y, expected):
    pool = Pool(X)
    pool.prepare(strategy)
    indices, scores = rank(pool, y, strategy=strategy)

    assert indices.tolist() == expected
    assert indices.dtype == np.intp
    assert len(scores) == len(expected)


@pytest.mark.parametrize("y", [labels(), SOME_LABELS], ids=["no labels", "labels"])
def test_chosen_rows_count_as_already_ranked(strategy, y):
    full = rank(BLOBS, y, strategy=strategy)
    rest = rank(BLOBS, y, 20, strategy=strategy, chosen=full.indices[:12])

    assert rest.indices.tolist() == full.indices[12:32].tolist()


def test_chosen_rows_that_are_labelled_or_repeated_change_nothing(strategy):
    plain = rank(BLOBS, SOME_LABELS, strategy=strategy, chosen=[50])
    untidy = rank(BLOBS, SOME_LABELS, strategy=strategy, chosen=[50, 0, 50])

    assert untidy.indices.tolist() == plain.indices.tolist()


@pytest.mark.parametrize("y", [labels(), SOME_LABELS], ids=["no labels", "labels"])
@pytest.mark.parametrize("candidates", [[], [99], range(0, ROWS, 3)])
def test_only_unlabelled_candidates_are_returned(strategy, y, candidates):
    ranking = rank(BLOBS, y, strategy=strategy, candidates=candidates)

    assert sorted(ranking.indices) == [row for row in candidates if y[row] < 0]


@pytest.mark.parametrize("noise", [0, 1e-3], ids=["copies", "near copies"])
@pytest.mark.parametrize("copies", [20, 150])
def test_copies_do_not_fill_the_head(strategy, copies, noise):
    random = np.random.default_rng(1)
    X = np.repeat(random.normal(size=(10, 30)), copies, axis=0)
    X += noise * random.normal(size=X.shape)

    head = rank(X, np.full(len(X), -1), 10, strategy=strategy).indices

    assert len(set(head // copies)) == 10


def test_of_two_equally_new_rows_the_uncertain_one_comes_first(strategy):
    for uncertainty, expected in [([0, 0.2, 0.9], [2, 1]), ([0, 0.9, 0.2], [1, 2])]:
        ranking = rank(np.eye(3), [0, -1, -1], strategy=strategy, uncertainty=uncertainty)

        assert ranking.indices.tolist() == expected


def test_sparse_and_dense_features_give_the_same_head(strategy):
    uncertainty = np.random.default_rng(2).random(ROWS)
    dense, packed = (
        rank(X, SOME_LABELS, 20, strategy=strategy, uncertainty=uncertainty)
        for X in (BLOBS, sparse.csc_array(BLOBS))
    )

    assert packed.indices.tolist() == dense.indices.tolist()


def test_inputs_are_left_unchanged(strategy):
    X, y, uncertainty = BLOBS.astype(np.float32) + 100, SOME_LABELS.copy(), np.full(ROWS, 0.5)
    unsorted = sparse.csr_array(([1.0, 2.0, 3.0], [1, 0, 1], [0, 3, 3]), shape=(2, 2))
    for array in (X, y, uncertainty):
        array.flags.writeable = False

    rank(X, y, strategy=strategy)
    rank(X, y, strategy=strategy, uncertainty=uncertainty)
    rank(unsorted, [-1, -1], strategy=strategy)

    assert unsorted.indices.tolist() == [1, 0, 1]


@pytest.mark.parametrize("X", [FEATURES["wide float32"], WORDS], ids=["dense", "sparse"])
def test_a_pool_gives_the_same_picks_as_labels_come_and_go(strategy, X):
    pool, y = Pool(X), labels()
    pool.prepare(strategy)
    for forgotten in (0, 0, 3, 0, ROWS, 0):
        y[np.flatnonzero(y >= 0)[:forgotten]] = -1
        kept = rank(pool, y, strategy=strategy).indices

        assert kept.tolist() == rank(X, y, strategy=strategy).indices.tolist()
        y[kept[:9]] = kept[:9] % 4
