import numpy as np
import pytest
from scipy import sparse

from ranked_batch import ESTIMATORS, advise
from ranked_batch.advice.estimator_advice import HeldOut, advise_estimator
from ranked_batch.advice.impact import pool_rows
from ranked_batch.advice.run import MOST_CLASSES, MOST_ROWS, rows_to_use
from ranked_batch.advice.similarity_advice import advise_similarity

TRUTH = np.arange(1_000) % 2


@pytest.fixture(autouse=True)
def without_the_slow_estimator(monkeypatch):
    monkeypatch.delitem(ESTIMATORS, "trees")


def model(right, says, truth=TRUTH, seed=0):
    is_right = np.random.default_rng(seed).permutation(len(truth)) < right * len(truth)
    predicted = np.where(is_right, truth, 1 - truth)[np.newaxis]
    return HeldOut(predicted, np.full(predicted.shape, says), truth)


def test_a_model_that_answers_the_class_shares_is_calibrated_but_not_chosen():
    held = {"shares": model(0.5, says=0.5), "bold": model(0.8, says=1), "fair": model(0.8, 0.85)}
    advice = advise_estimator(held, TRUTH, seed=0)
    assert list(advice.reliability) == ["shares", "fair", "bold"]
    assert advice.choice == ("fair", [], ["shares"], ["shares"])
    assert advice.beats_guessing


@pytest.mark.parametrize(("rows", "tied"), [(30, ["second"]), (1_000, [])])
def test_the_same_lead_is_a_tie_on_few_rows(rows, tied):
    truth = TRUTH[:rows]
    held = {"second": model(0.8, 0.88, truth), "first": model(0.8, 0.8, truth)}
    assert advise_estimator(held, truth, seed=0).choice[:2] == ("first", tied)


def test_a_more_accurate_estimator_is_named_when_macro_f1_rules_it_out():
    truth = (np.arange(1_000) < 100).astype(int)
    commonest = HeldOut(np.zeros((1, 1_000), int), np.full((1, 1_000), 0.9), truth)
    advice = advise_estimator({"lazy": commonest, "keen": model(0.8, 0.8, truth)}, truth, seed=0)
    assert (advice.choice.name, advice.more_accurate) == ("keen", ["lazy"])
    assert (advice.guess_accuracy, advice.beats_guessing) == (0.9, False)


def test_a_similarity_that_is_evenly_useless_is_not_chosen():
    precisions = {"blind": np.full(200, 0.1), "good": np.linspace(0.5, 0.9, 200)}
    advice = advise_similarity(precisions, seed=0)
    assert advice.ap_snr["blind"] > advice.ap_snr["good"]
    assert advice.choice == ("good", [], ["blind"], ["blind"])


def test_it_finds_cosine_where_the_class_is_a_direction_and_skips_unlabelled_rows():
    random = np.random.default_rng(0)
    y = np.arange(70) % 3
    X = (np.eye(3)[y] + 0.3 * random.random((70, 3))) * random.lognormal(size=(70, 1))
    y = np.where(np.arange(70) < 60, 5 * y, -1)

    advice = advise(sparse.csr_array(X), y, workers=1)

    assert advice.rows.tolist() == list(range(60))
    assert advice.similarities.choice[:2] == ("cosine", [])
    assert advice.estimators.beats_guessing
    assert advice.impact.learnt
    assert sum(advice.impact.shares) == pytest.approx(1)


def test_features_that_never_vary_give_no_false_finding():
    advice = advise(np.ones((30, 2)), [0, 0, 1] * 10, workers=1)
    assert not advice.estimators.beats_guessing
    assert not advice.impact.learnt
    assert len(advice.similarities.choice.tied) == 3


@pytest.mark.parametrize(
    ("y", "message"),
    [
        ([0, 1] * 6 + [-1] * 28, "at least 30 labelled rows; got 12"),
        ([4] * 40, "two classes"),
        (range(40), "40 different labels"),
        ([0, 1], "each of X's 40 rows"),
    ],
)
def test_labels_that_allow_no_advice_are_refused(y, message):
    with pytest.raises(ValueError, match=message):
        advise(np.eye(40), y)


def test_the_factorial_design_takes_fewer_rows_of_long_texts():
    terms = [sparse.csr_array(np.ones((1_000, count))) for count in (20, 200, 2_000)]
    assert [pool_rows(X) for X in terms] == [300, 150, 50]
    assert pool_rows(np.ones((400, 2_000))) == 200


def test_a_sample_keeps_the_shares_and_a_rare_class():
    labels = np.repeat([-1, 0, 1, 2], [9_000, 30_000, 10_000, 3])
    counts = np.bincount(labels[rows_to_use(labels, seed=0)])
    assert counts.sum() == MOST_ROWS
    assert counts == pytest.approx([749, 250, 2], abs=1)


def test_a_sample_of_very_many_classes_keeps_the_largest():
    labels = np.append(np.arange(1_800) % 600, 599)
    kept = set(labels[rows_to_use(labels, seed=0)])
    assert len(kept) == MOST_CLASSES
    assert 599 in kept
