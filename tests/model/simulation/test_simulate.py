import numpy as np
import pytest
from sklearn.datasets import load_wine

from ranked_batch import simulate
from ranked_batch.simulation.comparison import compare

X, TRUTH = load_wine(return_X_y=True)
METHODS = {"thesis": {"strategy": "ranked-batch", "estimator": "gaussian-nb"}}
QUICK = {"methods": METHODS, "judge": "gaussian-nb", "budget": 24, "splits": 3, "workers": 1}
SIZES = np.arange(10, 201, 10)


def test_the_number_of_workers_changes_nothing_and_the_seed_does():
    steps = []
    one = simulate(X, TRUTH, **QUICK)
    two = simulate(X, TRUTH, **QUICK | {"workers": 2}, progress=lambda *step: steps.append(step))
    np.testing.assert_equal(two.curves, one.curves)
    assert steps == [(done, 6) for done in range(7)]
    other = simulate(X, TRUTH, **QUICK, seed=1)
    assert (other.curves["random"].accuracy != one.curves["random"].accuracy).any()


def test_methods_share_splits_and_never_see_test_or_unlabelled_rows():
    numbered = np.column_stack([np.arange(len(X)), X])
    y = np.where(np.arange(len(X)) % 4, 7 * TRUTH, -1)
    calls = []

    def judge(X_ordered, y_ordered, X_test, sizes, seed):
        order, test = X_ordered[:, 0].astype(int), X_test[:, 0].astype(int)
        assert y_ordered.tolist() == TRUTH[order].tolist()
        calls.append((order.tolist(), test.tolist()))
        return np.tile(TRUTH[test], (len(sizes), 1))

    simulation = simulate(numbered, y, **QUICK | {"judge": judge}, start=5)
    assert simulation.classes.tolist() == [0, 7, 14]
    assert (simulation.curves["thesis"].macro_f1 == 1).all()
    assert len({tuple(test) for _, test in calls}) == 3
    for (order, test), (random_order, random_test) in zip(calls[::2], calls[1::2], strict=True):
        assert test == random_test
        assert order[:5] == random_order[:5]
        assert order != random_order
        assert not set(test) & {*order, *random_order}
        assert (y[order + random_order + test] >= 0).all()


def test_a_large_file_is_sampled():
    rows = np.arange(30_000)
    plan = simulate(rows[:, None], rows % 2, {}, judge="gaussian-nb", splits=1, workers=1).plan
    split = plan.split(0)
    assert (len(split.pool), len(split.test), plan.batch) == (5_000, 2_000, 25)
    assert plan.sizes.tolist() == list(range(25, 601, 25))
    assert split.pool.max() > 29_000


def test_shuffled_labels_teach_nothing():
    quick = QUICK | {"splits": 6}
    assert simulate(X, TRUTH, **quick).learnt
    assert not simulate(X, np.random.default_rng(0).permutation(TRUTH), **quick).learnt


def noisy(random, height):
    return height + 0.01 * random.standard_normal((10, len(SIZES)))


def test_each_phase_has_its_own_leader():
    random = np.random.default_rng(0)
    slope = np.linspace(-0.1, 0.1, len(SIZES))
    heights = {"early": 0.6 - slope, "late": 0.6 + slope, "bad": 0.3, "random": 0.5}
    curves = {name: noisy(random, height) for name, height in heights.items()}
    comparison = compare(SIZES, curves)
    assert comparison.parts["1st quarter"].leader == "early"
    assert comparison.parts["1st quarter"].beaten == ["late", "bad", "random"]
    assert comparison.parts["2nd half"].leader == "late"
    assert [comparison.verdict(name) for name in ("late", "bad")] == ["better", "worse"]
    assert compare(SIZES, curves, learnt=False).verdict("late") == "unclear"


@pytest.mark.slow
def test_many_phases_do_not_turn_noise_into_findings():
    random = np.random.default_rng(0)
    lucky = claimed = 0
    for _ in range(40):
        parts = compare(SIZES, {name: noisy(random, 0.5) for name in ("a", "b", "random")}).parts
        del parts["whole run"]
        tests = [test for part in parts.values() for test in part.differences.values()]
        lucky += any(test.p < 0.05 for test in tests)
        claimed += any(test.verdict != "unclear" for test in tests)
    assert lucky >= 10
    assert claimed <= 4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"X": X[::10], "y": TRUTH[::10]}, "at least 30 labelled rows; got 18"),
        ({"y": np.zeros(len(X))}, "two classes"),
        ({"y": np.arange(len(X))}, "178 different labels"),
        ({"y": TRUTH[1:]}, "178 rows"),
        ({"test_rows": 175}, "hold out 170 at most"),
        ({"budget": 3}, "budget must be 8 or more; got 3"),
        ({"start": 24}, "below the budget of 24"),
        ({"judge": "oracle"}, "'oracle'.*'knn'"),
        ({"methods": {"mine": {"strategy": "best"}}}, "'best'.*'ranked-batch'"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        simulate(**{"X": X, "y": TRUTH, **QUICK, **arguments})
