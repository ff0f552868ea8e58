"""What every strategy and each of its parts promises, on ordinary pools and awkward ones."""

import numpy as np
import pytest
from scipy import sparse

from ranked_batch import Pool, rank
from ranked_batch.uncertainties import committee, expected_error
from tests.support.method_names import NAMES

pytestmark = pytest.mark.filterwarnings("error")

STRATEGIES = [{"strategy": name} for name in NAMES["strategy"]]
SHARES = {"alpha": [0, 0.3, 1], "cold_start": [0.2, 1]}
METHODS = STRATEGIES + [
    {"strategy": "ranked-batch", option: value, "speed": 5}
    for option, names in NAMES.items()
    for value in [*names, *SHARES.get(option, [])]
    if option != "strategy"
]


def over(methods, quick=None):
    """With `quick`, the methods that it leaves out are marked as slow."""
    cases = [
        pytest.param(
            method,
            id=" ".join(map(str, list(method.values())[:2])),
            marks=() if quick is None or method in quick else pytest.mark.slow,
        )
        for method in methods
    ]
    return pytest.mark.parametrize("method", cases)


def strategies(*names):
    return over([{"strategy": name} for name in names])


every_method, every_strategy = over(METHODS), over(STRATEGIES)
# For the costliest promises, the quick tests try each strategy with its own defaults.
every_method_slowly = over(METHODS, quick=STRATEGIES)


@pytest.fixture(autouse=True)
def few_refits(monkeypatch):
    monkeypatch.setattr(expected_error, "SHORTLIST", 3)
    monkeypatch.setattr(committee, "MEMBERS", 3)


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


def marks(*rows):
    return np.array([*rows, *[[-1] * len(rows[0])] * (ROWS - len(rows))])


MARKS = {
    "nothing marked": marks([0, 0], [0, 0]),
    "one column": marks([0], [1], [1]),
    "all or nothing": marks([1, 1], [0, 0]),
    "constant and rare columns": marks(*[[1, 0, n % 2, n % 3 > 0, n == 5] for n in range(24)]),
}
TAKE_MARKS = [method for method in METHODS if not method.get("score", "").startswith("expected")]


def assert_whole_and_falling(ranking, is_unlabelled, case):
    assert sorted(ranking.indices) == np.flatnonzero(is_unlabelled).tolist(), case
    assert np.isfinite(ranking.scores).all(), case
    assert np.diff(ranking.scores).max() <= 1.1e-5, case  # The thesis's tie rule allows that much.


@pytest.mark.parametrize("X", FEATURES.values(), ids=FEATURES)
@every_method_slowly
def test_ranks_every_unlabelled_row_once_with_falling_scores(method, X):
    for case, y in LABELS.items():
        assert_whole_and_falling(rank(X, y, **method), y < 0, case)


@pytest.mark.parametrize("features", ["table", "sparse with empty rows"])
@over([method for method in TAKE_MARKS if not method.keys() & SHARES.keys()])
def test_ranks_multi_label_answers_too(method, features):
    pool = Pool(FEATURES[features])
    weights = None if features == "table" else np.linspace(0, 1, ROWS)
    for case, y in MARKS.items():
        assert_whole_and_falling(rank(pool, y, **method, weights=weights), y[:, 0] < 0, case)


@every_strategy
def test_one_mark_a_row_ranks_as_class_numbers_do(method):
    y = marks(*np.eye(6, dtype=int)[SOME_LABELS[:24]])

    by_marks, by_numbers = (rank(BLOBS, each, **method) for each in (y, SOME_LABELS))

    assert by_marks.indices.tolist() == by_numbers.indices.tolist()


@every_strategy
def test_an_uncertainty_function_ranks_as_its_values_do(method):
    values = np.random.default_rng(2).random(ROWS)

    asked, given = (
        rank(BLOBS, SOME_LABELS, **method, uncertainty=each) for each in (values.take, values)
    )

    assert asked.indices.tolist() == given.indices.tolist()


@pytest.mark.parametrize("X", [BLOBS, WORDS], ids=["dense", "sparse"])
@every_method_slowly
def test_one_seed_gives_one_order_of_which_k_takes_a_prefix(method, X):
    full = rank(X, SOME_LABELS, **method, seed=3)
    for k in (0, 1, 37, 10_000):
        short = rank(X, SOME_LABELS, k, **method, seed=3)

        assert short.indices.tolist() == full.indices[:k].tolist()
        assert short.scores.tolist() == full.scores[:k].tolist()


@pytest.mark.parametrize(
    ("X", "y", "expected"),
    [(np.empty((0, 3)), [], []), ([[1, 2]], [0], []), ([[1, 2]], [-1], [0])],
    ids=["no rows", "all labelled", "one row"],
)
@every_method
def test_the_smallest_pools(method, X, y, expected):
    pool = Pool(X)
    pool.prepare(method["strategy"])
    indices, scores = rank(pool, y, **method)

    assert indices.tolist() == expected
    assert indices.dtype == np.intp
    assert len(scores) == len(expected)


@pytest.mark.parametrize("y", [labels(), SOME_LABELS], ids=["no labels", "labels"])
@every_method
def test_chosen_rows_count_as_already_ranked(method, y):
    full = rank(BLOBS, y, **method)
    rest = rank(BLOBS, y, 20, **method, chosen=full.indices[:12])

    assert rest.indices.tolist() == full.indices[12:32].tolist()


@every_strategy
def test_chosen_rows_that_are_labelled_or_repeated_change_nothing(method):
    plain = rank(BLOBS, SOME_LABELS, **method, chosen=[50])
    untidy = rank(BLOBS, SOME_LABELS, **method, chosen=[50, 0, 50])

    assert untidy.indices.tolist() == plain.indices.tolist()


@pytest.mark.parametrize("y", [labels(), SOME_LABELS], ids=["no labels", "labels"])
@pytest.mark.parametrize("candidates", [[], [99], range(0, ROWS, 3)])
@every_strategy
def test_only_unlabelled_candidates_are_returned(method, y, candidates):
    ranking = rank(BLOBS, y, **method, candidates=candidates)

    assert sorted(ranking.indices) == [row for row in candidates if y[row] < 0]


@pytest.mark.parametrize("noise", [0, 1e-3], ids=["copies", "near copies"])
@pytest.mark.parametrize("copies", [20, 150])
@strategies("auto", "ranked-batch", "brinker")
def test_copies_do_not_fill_the_head(method, copies, noise):
    random = np.random.default_rng(1)
    X = np.repeat(random.normal(size=(10, 30)), copies, axis=0)
    X += noise * random.normal(size=X.shape)

    head = rank(X, np.full(len(X), -1), 10, **method).indices

    assert len(set(head // copies)) == 10


@strategies("auto", "ranked-batch", "uncertainty", "brinker")
def test_of_two_equally_new_rows_the_uncertain_one_comes_first(method):
    for uncertainty, expected in [([0, 0.2, 0.9], [2, 1]), ([0, 0.9, 0.2], [1, 2])]:
        ranking = rank(np.eye(3), [0, -1, -1], **method, uncertainty=uncertainty)

        assert ranking.indices.tolist() == expected


@every_method
def test_sparse_and_dense_features_give_the_same_head(method):
    uncertainty = np.random.default_rng(2).random(ROWS)
    dense, packed = (
        rank(X, SOME_LABELS, 20, **method, uncertainty=uncertainty)
        for X in (BLOBS, sparse.csc_array(BLOBS))
    )

    assert packed.indices.tolist() == dense.indices.tolist()


@every_method
def test_inputs_are_left_unchanged(method):
    X, y, uncertainty = BLOBS.astype(np.float32) + 100, SOME_LABELS.copy(), np.full(ROWS, 0.5)
    unsorted = sparse.csr_array(([1.0, 2.0, 3.0], [1, 0, 1], [0, 3, 3]), shape=(2, 2))
    for array in (X, y, uncertainty):
        array.flags.writeable = False

    rank(X, y, **method)
    rank(X, y, **method, uncertainty=uncertainty)
    rank(unsorted, [-1, -1], **method)

    assert unsorted.indices.tolist() == [1, 0, 1]


@pytest.mark.parametrize("X", [FEATURES["wide float32"], WORDS], ids=["dense", "sparse"])
@every_method_slowly
def test_a_pool_gives_the_same_picks_as_labels_come_and_go(method, X):
    pool, y = Pool(X), labels()
    pool.prepare(method["strategy"])
    for forgotten in (0, 0, 3, 0, ROWS, 0):
        y[np.flatnonzero(y >= 0)[:forgotten]] = -1
        kept = rank(pool, y, **method).indices

        assert kept.tolist() == rank(X, y, **method).indices.tolist()
        y[kept[:9]] = kept[:9] % 4
