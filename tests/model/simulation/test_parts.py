import numpy as np
import pytest
from scipy import sparse, stats
from sklearn.datasets import load_iris
from sklearn.metrics import accuracy_score, f1_score, recall_score
from sklearn.naive_bayes import MultinomialNB

from ranked_batch import Pool, rank
from ranked_batch.simulation import metrics
from ranked_batch.simulation.judges import find_judge
from ranked_batch.simulation.replay import replay
from ranked_batch.simulation.statistics import area, holm, labels_saved, mean_interval, paired_test

X, TRUTH = load_iris(return_X_y=True)
UNCERTAIN = {"strategy": "uncertainty", "estimator": "gaussian-nb", "seed": 3}


def test_replay_ranks_each_batch_with_only_the_labels_so_far():
    order = replay(Pool(X), TRUTH, batch=5, budget=17, known=[70, 0, 140, 1], **UNCERTAIN)
    assert order[:4].tolist() == [70, 0, 140, 1]
    assert len(order) == 17
    for done in (4, 9, 14):
        y = np.where(np.isin(np.arange(len(X)), order[:done]), TRUTH, -1)
        expected = rank(X, y, min(5, 17 - done), **UNCERTAIN).indices
        assert order[done : done + 5].tolist() == expected.tolist()


def test_replay_without_a_batch_is_one_ranking_of_the_whole_pool():
    order = replay(Pool(X), TRUTH, batch=None, budget=999, strategy="ranked-batch")
    assert order.tolist() == rank(X, [-1] * len(X), strategy="ranked-batch").indices.tolist()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"batch": 0}, "batch must be 1 or more; got 0"),
        ({"known": [1, 1]}, "each row once"),
        ({"truth": np.where(np.arange(150) == 7, -1, TRUTH)}, "row 7 has none"),
    ],
)
def test_replay_names_bad_input(arguments, message):
    with pytest.raises(ValueError, match=message):
        replay(Pool(X), **{"truth": TRUTH, "batch": 5, **arguments})


def test_metrics_agree_with_scikit_learn_and_skip_classes_without_test_rows():
    random = np.random.default_rng(0)
    present = [0, 1, 3]
    truth, predictions = random.choice(present, 60), random.integers(5, size=(4, 60))
    predictions[0] = 1
    recall = metrics.class_recall(predictions, truth, 5)
    assert np.isnan(recall[:, [2, 4]]).all()
    for point, row in enumerate(predictions):
        assert metrics.accuracy(predictions, truth)[point] == accuracy_score(truth, row)
        assert metrics.macro_f1(predictions, truth)[point] == pytest.approx(
            f1_score(truth, row, labels=present, average="macro")
        )
        assert recall[point, present] == pytest.approx(
            recall_score(truth, row, labels=present, average=None)
        )


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_a_judge_is_trained_on_prefixes_and_keeps_class_numbers(form):
    order = np.random.default_rng(0).permutation(len(X))
    y = 10 * TRUTH[order] + 5
    judge = find_judge("MultinomialNB")
    one, few, many = judge(form(X[order]), y, form(X), np.array([1, 6, 90]), 0)
    assert set(one) == {y[0]}
    for size, found in ((6, few), (90, many)):
        assert found.tolist() == MultinomialNB().fit(X[order[:size]], y[:size]).predict(X).tolist()


@pytest.mark.parametrize(
    ("part", "expected"),
    [((0, 1), 80 / 90), ((0, 0.2), 0.25), ((0.25, 0.5), 24.375 / 25), ((0, 0.05), 0)],
)
def test_area_is_the_mean_height_of_a_part(part, expected):
    assert area([10, 30, 100], [[0, 1, 1], [0.5] * 3], *part) == pytest.approx([expected, 0.5])


def test_interval_and_test_agree_with_scipy():
    first, second = np.random.default_rng(0).random((2, 9))
    expected = stats.ttest_rel(first, second)
    assert paired_test(first, second) == pytest.approx(expected.pvalue)
    assert mean_interval(first - second)[1:] == pytest.approx(expected.confidence_interval())


def test_overlap_widens_as_nadeau_and_bengio_say():
    values = np.arange(10.0)
    wide = mean_interval(values, overlap=0.3)
    assert wide.half_width == pytest.approx(2 * mean_interval(values).half_width)
    assert paired_test(values, wide.low, overlap=0.3) == pytest.approx(0.05)


def test_no_evidence_is_not_significant():
    assert paired_test([0.1 + 0.2] * 3, [0.3] * 3) == 1
    assert paired_test([1], [0]) == 1
    assert mean_interval([0.5]) == (0.5, -np.inf, np.inf)


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])


def test_labels_saved_counts_to_the_mean_of_the_baselines_last_two_points():
    sizes, baseline = [10, 20, 30, 40], [0.2, 0.4, 0.75, 0.25]
    saving = labels_saved(sizes, [0.5, 0.4, 0.9, 0.9], baseline)
    assert (*saving, saving.factor) == (0.5, 30, 10, True, 3)
    assert labels_saved(sizes, [0.45] * 4, baseline) == (0.5, 30, 40, False)
