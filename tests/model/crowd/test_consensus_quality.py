"""The consensus against known truth, with simulated annotators who make mistakes."""

import numpy as np
import pytest

from ranked_batch import consensus
from tests.support.crowds import (
    accuracy,
    as_sets,
    features_of,
    majority_accuracy,
    noisy_votes,
    one_sided_votes,
    ticks_majority_accuracy,
)

TASKS = 320
GOOD = [0.85] * 3
MIXED = [0.95, 0.9, 0.85, 0.8, 0.7, 0.6]
# How each kind of question is got wrong; see `noisy_votes`.
MISTAKES = {"class": "any", "emotions": "other", "tags": "each", "spans": "one", "entities": "each"}


def project(kind, accuracies, votes, seed=0, apart=None):
    """The votes, each task's true answer, the majority's accuracy, and features if `apart`."""
    random = np.random.default_rng([seed, 1])
    shares = 1 / np.arange(1, 29)
    truth = {
        "class": random.choice(4, TASKS, p=[0.6, 0.25, 0.12, 0.03]),
        # Nearly always one of many classes, and never none.
        "emotions": np.eye(28, dtype=bool)[random.choice(28, TASKS, p=shares / shares.sum())]
        | (random.random((TASKS, 28)) < 0.006),
        "tags": random.random((TASKS, 8)) < np.linspace(0.4, 0.03, 8),
        "spans": random.random((TASKS, 64)) < random.exponential(1 / 64, (TASKS, 1)),
        "entities": random.random((TASKS, 64)) < 8 / 64,
    }[kind]
    cast = noisy_votes(truth, accuracies, votes, mistake=MISTAKES[kind], seed=seed)
    if kind == "class":
        features = apart and features_of(truth, apart, seed)
        return cast, truth.tolist(), majority_accuracy(cast, truth), features
    features = apart and apart * truth + random.normal(size=truth.shape)
    majority = ticks_majority_accuracy(cast, truth)
    return (*cast[:2], as_sets(cast[2])), as_sets(truth), majority, features


def annotators_errors(found, cast, truth):
    tasks, workers, labels = cast
    is_right = np.array([label == truth[task] for task, label in zip(tasks, labels, strict=True)])
    return [each.accuracy - is_right[workers == w].mean() for w, each in found.annotators.items()]


@pytest.mark.parametrize("kind", MISTAKES)
@pytest.mark.slow
def test_it_is_as_right_as_the_majority_and_knows_how_right_that_is(kind):
    for accuracies, votes in [(GOOD, 1.25), (GOOD, 2), (MIXED, 3), (MIXED * 10, 5)]:
        leads, excesses = [], []
        for seed in range(3):
            cast, truth, majority, _ = project(kind, accuracies, votes, seed)
            found = consensus(*cast)
            leads.append(accuracy(found, truth) - majority)
            excesses.append(np.mean(list(found.confidences.values())) - accuracy(found, truth))

        assert np.mean(leads) > -0.015, votes
        assert abs(np.mean(excesses)) < 0.1, votes


@pytest.mark.parametrize("kind", MISTAKES)
def test_accuracies_are_those_of_whole_answers_and_good_annotators_are_no_spammers(kind):
    cast, truth, *_ = project(kind, MIXED, 3)
    found = consensus(*cast)
    assert np.abs(annotators_errors(found, cast, truth)).max() < 0.07
    assert not any(each.is_spammer for each in found.annotators.values())


@pytest.mark.parametrize("kind", ["spans", "entities"])
def test_someone_who_never_marks_a_span_is_a_spammer(kind):
    (tasks, workers, labels), *_ = project(kind, [0.85] * 5, 3)
    labels = [label if worker else set() for worker, label in zip(workers, labels, strict=True)]
    found = consensus(tasks, workers, labels).annotators
    assert [worker for worker in found if found[worker].is_spammer] == [0]


@pytest.mark.parametrize("kind", ["class", "emotions", "tags"])
def test_a_middling_model_calls_hardly_any_true_label_likely_wrong(kind):
    cast, truth, _, features = project(kind, [1] * 3, 1, apart=2)
    found = consensus(*cast, features=features)
    assert accuracy(found, truth) == 1
    assert len(found.likely_wrong) <= 2


@pytest.mark.parametrize(("kind", "votes"), [("class", 1), ("class", 1.25), ("tags", 1.25)])
def test_a_good_model_finds_mistakes_and_names_the_right_answer(kind, votes):
    cast, truth, _, features = project(kind, GOOD, votes, apart=4)

    found = consensus(*cast, features=features)

    mistakes = sum(label != truth[task] for task, label in found.labels.items())
    mended = sum(each.rival == truth[each.task] for each in found.likely_wrong)
    assert mended > 0.75 * len(found.likely_wrong)
    assert mended > 0.25 * mistakes


@pytest.mark.parametrize("kind", ["class", "tags"])
@pytest.mark.parametrize("votes", [1, 1.25, 3])
@pytest.mark.parametrize("keeps_model", [False, True])
def test_settling_the_hardest_tasks_does_not_make_annotators_look_bad(kind, votes, keeps_model):
    cast, truth, _, features = project(kind, GOOD, votes, apart=3)
    first = consensus(*cast, features=features)
    hardest = sorted(first.confidences, key=first.confidences.get)[:30]
    settled = {task: truth[task] for task in [*hardest, *(each.task for each in first.disputed)]}

    found = consensus(*cast, truth=settled, opinions=first.opinions if keeps_model else None)

    others = [task for task in found.labels if task not in settled]
    excess = np.mean([found.confidences[t] - (found.labels[t] == truth[t]) for t in others])
    assert abs(excess) < 0.12
    assert not any(each.is_spammer for each in found.annotators.values())
    if votes == 1:
        assert all(each.accuracy is None for each in found.annotators.values())
    else:
        assert abs(np.mean(annotators_errors(found, cast, truth))) < 0.07


def test_a_fair_sample_of_truth_still_shows_who_guesses():
    cast, truth, *_ = project("class", [0.9, 0.9, 0.25], 1)
    found = consensus(*cast, truth=dict(enumerate(truth[:90]))).annotators
    assert [worker for worker in found if found[worker].is_spammer] == [2]


@pytest.mark.slow
def test_one_sided_annotators_of_two_classes_are_read_by_their_leanings():
    shape = {"tasks": 800, "workers": 60, "votes": 3, "share": 0.5, "guessers": 0.15}
    runs = [one_sided_votes(**shape, seed=seed) for seed in range(10)]
    leads = [accuracy(consensus(*cast), t) - majority_accuracy(cast, t) for cast, t in runs]
    assert np.mean(leads) > 0.01
