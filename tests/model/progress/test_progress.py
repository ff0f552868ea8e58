"""The random share, the learning curve and the stopping advice."""

from itertools import islice

import numpy as np
import pytest
from scipy.special import expit

from ranked_batch import Pool, predict, rank
from ranked_batch.progress.assessment import assess
from ranked_batch.progress.curve import estimate_accuracy
from ranked_batch.progress.history import History, Trial
from ranked_batch.progress.random_share import with_random_share
from ranked_batch.progress.reach import reach
from tests.support.crowds import features_of


@pytest.mark.parametrize("share", [0, 0.02, 0.1, 0.15, 0.4])
def test_the_share_is_the_same_in_one_long_order_and_one_task_at_a_time(share):
    tasks = range(1000)
    at_once = list(with_random_share(tasks, reversed(tasks), share))
    one_by_one = []
    for _ in tasks:
        one_by_one.append(next(with_random_share([1], [2], share, earlier=one_by_one))[1])

    assert sorted(task for task, _ in at_once) == list(tasks)
    assert [is_random for _, is_random in at_once] == one_by_one
    assert np.mean(one_by_one) == pytest.approx(share, abs=0.002)


def test_a_random_task_is_the_first_that_has_not_gone_out():
    mixed = with_random_share([1, 2, 3, 4], [1, 3, 9], 0.5)
    assert list(mixed) == [(1, False), (3, True), (2, False), (9, True), (4, False)]


@pytest.mark.parametrize(("slope", "last"), [(0, 0.6), (0.5, 0.8), (1.2, 0.9), (0.3, 0.995)])
@pytest.mark.slow
def test_the_interval_covers_the_present_accuracy_where_a_plain_mean_would_lag(slope, last):
    random, sizes = np.random.default_rng(0), np.arange(10, 600, 10)
    accuracy = expit(np.log(last / (1 - last)) + slope * np.log(sizes / 600))
    found = [
        estimate_accuracy(sizes, random.random(len(sizes)) < accuracy, 600) for _ in range(200)
    ]

    assert np.mean([each.low <= last <= each.high for each in found]) >= 0.9
    assert np.mean([each.accuracy for each in found]) == pytest.approx(last, abs=0.08)
    assert np.mean([each.high - each.low for each in found]) < 0.4


def assessments(X, truth, labels, target=None, is_crossed=False):
    """One after every 20 labels of a simulated project, with the true accuracy then."""
    pool, y, order, randoms = Pool(X), np.full(len(X), -1), [], set()
    history = History(list(range(len(X) - 500, len(X))))

    def guess(known, asked):
        assert not set(known) & set(asked), "a task is guessed before it is learnt from"
        if len(set(truth[known])) < 2:
            return {}
        given = np.where(np.isin(np.arange(len(X)), known), truth, -1)
        return dict(
            zip(asked, predict(pool, given, estimator="logistic", rows=asked).labels, strict=True)
        )

    while len(order) < labels:
        ranked = rank(pool, y, 20, estimator="logistic").indices.tolist()
        for row, is_random in islice(with_random_share(ranked, np.flatnonzero(y < 0), 0.1), 20):
            order.append(row)
            randoms.update([row] * is_random)
        y[order] = truth[order]
        while history.is_behind(order):
            history.advance(order, randoms, guess)
        if is_crossed:
            history.cross_validate(order, guess)
        yield assess(history, {row: truth[row] for row in order}, target)


TRUTH = np.random.default_rng(1).integers(4, size=1500)


def test_on_easy_data_the_advice_to_stop_comes_soon_and_a_target_is_met_only_when_shown():
    X = features_of(TRUTH, apart=6)

    plain = [each.verdict for each in assessments(X, TRUTH, 140)]
    aiming = list(assessments(X, TRUTH, 240, target=0.8))

    assert (plain[0], plain[-1]) == ("keep going", "gains are small")
    assert aiming[-1].verdict == "target met"
    assert all(each.curve[-1].low >= 0.8 for each in aiming if each.verdict == "target met")


def test_a_model_that_is_still_learning_is_told_to_keep_going():
    truth = np.random.default_rng(1).integers(12, size=1500)
    found = list(assessments(features_of(truth, apart=3), truth, 200))
    assert found[-1].has_learnt
    assert {each.verdict for each in found} == {"keep going"}


@pytest.mark.parametrize("shares", [(0.25,) * 4, (0.95, 0.05)])
@pytest.mark.slow
def test_shuffled_labels_are_never_praised_even_if_guessing_meets_the_target(shares):
    noise = np.random.default_rng(2).choice(len(shares), 1500, p=shares)
    found = list(assessments(features_of(TRUTH), noise, 300, target=0.1, is_crossed=True))
    assert {(each.verdict, each.has_learnt) for each in found} == {("keep going", False)}
    assert (found[0].skill.level, found[-1].skill.level) == ("unknown", "no better than chance")


def test_a_good_model_of_two_classes_is_not_dismissed_for_missing_half_of_the_ranked_tasks():
    random = np.random.default_rng(3)
    truth = random.integers(2, size=1500)
    given = np.where(random.random(1500) < 0.1, 1 - truth, truth)
    found = list(assessments(features_of(truth, apart=2), given, 200, is_crossed=True))
    assert not any(each.skill.level.startswith("no better") for each in found)


@pytest.mark.parametrize("is_random", [True, False])
def test_a_model_that_knows_something_but_loses_to_the_commonest_answer_meets_no_target(is_random):
    # It finds every rare task, with two false alarms for each: 80% right, against 90%.
    labels = {task: "rare" if task % 10 == 0 else "usual" for task in range(400)}
    trials = [Trial(t, t + 1, is_random, "rare" if t % 10 < 3 else "usual") for t in labels]

    found = assess(History([], list(labels), trials, crossed=trials), labels, target=0.6)

    assert (found.verdict, found.skill) == ("keep going", ("no better than commonest", "usual"))


def test_a_rare_sub_questions_answers_have_not_settled_because_it_is_mostly_not_asked():
    def guess(known, asked):
        return {task: "" if task % 100 else "ab"[len(known) // 50 % 2] for task in asked}

    history, order = History(list(range(1000, 11_000))), list(range(150))
    while history.is_behind(order):
        history.advance(order, {0}, guess, not_asked="")

    assert max(each.changed for each in history.stability) == 1


def test_a_row_stands_for_the_part_of_the_pool_that_no_label_is_nearer_to():
    groups = np.repeat([0, 1, 2], [500, 400, 100])
    shares = reach(Pool(features_of(groups, apart=30)), np.array([0]), np.array([999, 500]))
    assert shares == pytest.approx([0.1, 0.4], abs=0.01)


def test_a_prediction_names_its_rival():
    X = np.array([[0.0], [1], [5], [6], [10], [11], [7.5]])
    single = predict(X, [0, 0, 1, 1, 2, 2, -1], estimator="rocchio", rows=[6])
    marks = [[1, 0], [1, 0], [1, 1], [1, 1], [0, 1], [0, 1], [-1, -1]]
    multiple = predict(X, marks, estimator="logistic", rows=[6])

    assert (single.labels[0], single.rivals[0]) == (1, 2)
    assert (multiple.labels.tolist(), multiple.rivals.tolist()) == ([[1, 1]], [[0, 1]])
    assert 0 < multiple.rival_confidences[0] < multiple.confidences[0]
