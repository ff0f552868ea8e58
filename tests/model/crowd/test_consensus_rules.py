"""The consensus never invents a label, and never gives one that the form could not."""

from collections import defaultdict
from itertools import combinations

import numpy as np
import pytest

from ranked_batch import consensus
from tests.support.crowds import as_sets, noisy_votes


def generated_project(seed, *, is_multi_label):
    """A crowd of any shape, with a model that may well contradict it."""
    random = np.random.default_rng(seed)
    length, classes = random.choice([3, 30, 120]), random.integers(2, 9)
    shares = random.dirichlet(np.ones(classes))
    ticks = random.random((length, classes)) < shares * random.choice([0.5, 1, 3])
    truth = ticks if is_multi_label else random.choice(classes, length, p=shares)
    tasks = random.integers(length, size=length * random.choice([1, 2, 5]))
    workers = random.integers(random.choice([2, 5, 40]), size=len(tasks))
    is_guess = random.random(len(tasks)) < random.random(40)[workers]
    labels = truth[np.where(is_guess, random.integers(length, size=len(tasks)), tasks)]
    if is_multi_label:
        labels = labels ^ (random.random(labels.shape) < random.choice([0, 0.2]))
    answers = as_sets if is_multi_label else np.ndarray.tolist
    seen = (ticks if is_multi_label else np.eye(classes)[truth]).astype(float)
    options = [
        {},
        {"features": 5 * seen + random.normal(size=seen.shape)},
        {"opinions": {task: dict(enumerate(row.tolist())) for task, row in enumerate(seen)}},
    ][seed % 3]
    if random.random() < 0.4:
        options["accepted"] = random.random(len(tasks)) < 0.3
    if random.random() < 0.4:
        options["truth"] = dict(enumerate(answers(truth[: length // 3])))
    return (tasks.tolist(), workers.tolist(), answers(labels)), options


def votes_by_task(tasks, workers, labels):
    latest = defaultdict(dict)
    for task, worker, label in zip(tasks, workers, labels, strict=True):
        latest[task][worker] = label
    return {task: list(given.values()) for task, given in latest.items()}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("is_multi_label", [False, True])
@pytest.mark.slow
def test_a_label_holds_what_all_voters_gave_and_nothing_that_none_gave(is_multi_label):
    for seed in range(45):
        votes, options = generated_project(seed, is_multi_label=is_multi_label)
        truth = options.get("truth", {})

        found = consensus(*votes, **options)

        assert truth.items() <= found.labels.items()
        assert all(0 <= confidence <= 1 for confidence in found.confidences.values())
        assert all(each.rival != each.label for each in found.likely_wrong)
        for task, given in votes_by_task(*votes).items():
            label = found.labels[task]
            if task in truth or label in given:
                continue
            assert is_multi_label, seed
            assert frozenset.intersection(*given) <= label <= frozenset.union(*given), seed
            assert 0 < len(label) <= max(map(len, [*votes[2], *truth.values()])), seed
            for pair in combinations(label, 2):
                assert any(vote.issuperset(pair) for vote in given), seed


@pytest.mark.parametrize(
    ("given", "longest", "allowed"),
    [
        (["ab", "bc", "ac"], 3, ["abc"]),
        (["ab", "bc", "ac"], 2, ["ab", "bc", "ac"]),  # As with maxUsages="2".
        (["ax", "ay", "az"], 3, ["a"]),
        (["x", "y", "z"], 3, ["x", "y", "z"]),
    ],
)
def test_votes_are_merged_only_into_an_answer_that_the_form_allows(given, longest, allowed):
    truth = np.random.default_rng(0).random((300, 6)) < 0.35
    tasks, workers, ticks = noisy_votes(truth, [0.8] * 3, 3, mistake="each")
    labels = [["abcxyz"[n] for n in sorted(vote)][:longest] for vote in as_sets(ticks)]

    found = consensus([*tasks, -1, -1, -1], [*workers, 0, 1, 2], [*labels, *map(set, given)])

    assert found.labels[-1] in map(set, allowed)
