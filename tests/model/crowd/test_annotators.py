"""What the votes say of the workers, and which tasks get another."""

import numpy as np
import pytest

from ranked_batch import consensus, worth_another_vote
from ranked_batch.crowd.asking import FEWEST_CHECKED
from tests.support.crowds import accuracy, features_of, majority_accuracy, simulated_votes

SKILLS = [0.95, 0.9, 0.85, 0.8, 0.75, 0.7, 0, 0]


def test_intervals_hold_the_true_accuracy_and_only_guessers_are_flagged():
    is_inside, widths = [], []
    for seed in range(15):
        found = consensus(*simulated_votes(SKILLS, tasks=120, seed=seed)[0]).annotators
        assert {worker for worker in found if found[worker].is_spammer} == {6, 7}
        for worker, skill in enumerate(SKILLS):
            low, high = found[worker].interval
            is_inside.append(low <= skill + (1 - skill) / 4 <= high)
            widths.append(high - low)

    assert np.mean(is_inside) > 0.88
    assert np.mean(widths) < 0.3


def test_someone_who_always_picks_the_usual_class_is_flagged_despite_their_accuracy():
    (tasks, workers, labels), truth = simulated_votes([0.95] * 5, shares=(0.85, 0.15))
    found = consensus(tasks, workers, np.where(workers == 0, 0, labels)).annotators
    assert [worker for worker in found if found[worker].is_spammer] == [0]
    assert found[0].accuracy == pytest.approx(np.mean(truth[tasks[workers == 0]] == 0), abs=0.06)


def test_nobody_is_flagged_on_a_hard_question_or_on_two_mistakes():
    hard = consensus(*simulated_votes([0.35] * 6)[0])
    tasks, workers, labels = (list(column) for column in simulated_votes([0.95] * 4)[0])
    unlucky = consensus([*tasks, 0, 1], [*workers, 9, 9], [*labels, labels[0] ^ 1, labels[3] ^ 1])
    assert not any(a.is_spammer for found in (hard, unlucky) for a in found.annotators.values())


def test_a_worker_whom_nobody_checks_has_no_score():
    found = consensus([1, 1, 2], ["a", "b", "c"], ["x", "x", "y"])
    assert found.annotators["c"][:4] == (1, 0, None, None)


def test_alpha_is_that_of_krippendorffs_own_example():
    """From "Computing Krippendorff's Alpha-Reliability" (2011), with missing values."""
    rows = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    votes = [(t, w, v) for w, row in enumerate(rows) for t, v in enumerate(row) if v != "."]
    assert consensus(*zip(*votes, strict=True)).agreement == pytest.approx(0.743, abs=0.001)
    assert consensus([1, 2], [1, 1], ["a", "b"]).agreement is None


def test_adaptive_voting_beats_a_majority_of_five_with_half_the_votes():
    cast, truth = simulated_votes(SKILLS, tasks=600, votes=5)
    bought = np.ones(600, int)
    while True:
        is_bought = np.arange(3000) % 5 < bought[cast[0]]
        found = consensus(*(column[is_bought] for column in cast))
        if not (asked := worth_another_vote(found)):
            break
        bought[asked] += 1

    assert bought.mean() < 2.5
    assert bought.max() <= 5
    assert accuracy(found, truth) > majority_accuracy(cast, truth) - 0.01


def test_each_workers_latest_tasks_are_checked_once_and_a_small_share_after_that():
    tasks = list(range(1020))
    found = consensus(tasks, ["busy"] * 1000 + ["new"] * 20, [task % 3 for task in tasks])

    asked = worth_another_vote(found)

    assert sorted(asked) == [*range(950, 1000), *range(1020 - FEWEST_CHECKED, 1020)]
    assert worth_another_vote(found, asked=set(asked)) == []
    assert worth_another_vote(found, among={3}) == [3]
    assert worth_another_vote(found, most=1) == []


def test_new_tasks_come_before_mild_doubts_while_the_model_has_much_to_learn():
    cast, truth = simulated_votes(SKILLS, votes=2)
    found = consensus(*cast, features=features_of(truth, apart=0.5))

    with_new_tasks = worth_another_vote(found, has_new_tasks=True)
    without = worth_another_vote(found)

    assert 0 < len(with_new_tasks) < len(without)
    assert with_new_tasks == without[: len(with_new_tasks)]
