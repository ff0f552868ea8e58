"""One label a task from unreliable votes."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from ranked_batch import consensus, worth_another_vote
from ranked_batch.crowd import run
from tests.support.crowds import accuracy, features_of, majority_accuracy, simulated_votes

MIXED = [0.9, 0.85, 0.8, 0.7, 0.6, 0.5, 0, 0]


@pytest.mark.parametrize("votes", [2, 3, 5])
def test_it_beats_the_majority(votes):
    cast, truth = simulated_votes(MIXED, votes=votes)
    assert accuracy(consensus(*cast), truth) > majority_accuracy(cast, truth) + 0.03


@pytest.mark.parametrize("seed", range(3))
def test_it_does_not_fall_below_the_majority_when_each_worker_gives_a_few_votes(seed):
    cast, truth = simulated_votes([0.9, 0.7, 0.5, 0.1] * 100, tasks=600, seed=seed)
    assert accuracy(consensus(*cast), truth) > majority_accuracy(cast, truth)


def test_a_worker_who_swaps_two_classes_is_read_the_other_way_round():
    (tasks, workers, labels), truth = simulated_votes([0.7, 0.7, 0.7, 1], tasks=800, votes=2)
    labels = np.where((workers == 3) & (labels < 2), 1 - labels, labels)

    found = consensus(tasks, workers, labels)

    swapped = tasks[(workers == 3) & (labels < 2)]
    rivals = {each.task: each.rival for each in found.disputed + found.likely_wrong}
    has_right_vote = np.isin(swapped, tasks[labels == truth[tasks]])
    assert np.mean([found.labels[task] == truth[task] for task in swapped[has_right_vote]]) > 0.95
    assert np.mean([rivals.get(task) == truth[task] for task in swapped[~has_right_vote]]) > 0.6
    assert {c[:2] for c in found.annotators[3].confusions[:2]} == {(0, 1), (1, 0)}


def test_confidence_tells_right_labels_from_wrong_and_is_not_too_high():
    cast, truth = simulated_votes(MIXED, tasks=3000)
    found = consensus(*cast)
    is_right = np.array(list(found.labels.values())) == truth
    confidences = np.array(list(found.confidences.values()))

    for low, high in [(0, 0.5), (0.5, 0.8), (0.8, 1)]:
        part = (confidences > low) & (confidences <= high)
        assert 0 <= is_right[part].mean() - confidences[part].mean() < 0.2


def test_the_truth_calibrates_the_confidence_of_a_crowd_that_errs_together():
    cast, seen = simulated_votes([0.95] * 6, tasks=600, votes=5)
    truth = np.where(np.arange(600) % 5 == 0, (seen + 1) % 4, seen)

    def confidence(**known):
        return np.mean(list(consensus(*cast, **known).confidences.values())[100:])

    assert confidence() > 0.97
    assert confidence(truth=dict(enumerate(truth[:100].tolist()))) < 0.92


def test_the_truth_overrules_the_crowd_and_scores_the_workers():
    tasks = [task for task in range(30) for _ in range(3)]
    labels = [label for task in range(30) for label in (task % 3, (task + 1) % 3, (task + 1) % 3)]

    found = consensus(tasks, list("abc") * 30, labels, truth={t: t % 3 for t in [*range(20), 99]})

    assert found.labels == {task: task % 3 for task in [*range(30), 99]}
    assert found.confidences[0] == found.confidences[99] == 1
    assert found.annotators["a"].accuracy > 0.9 > 0.15 > found.annotators["b"].accuracy
    assert {doubtful.task for doubtful in found.disputed} == set(range(20, 30))


@pytest.mark.parametrize("blank", [None, float("nan"), pd.NA])
def test_a_last_vote_counts_and_a_blank_is_none(blank):
    found = consensus([1, 1, 1, 1, 2], ["a", "a", "a", "a", "b"], ["x", "x", "y", blank, blank])
    assert found.labels == {1: "y"}
    assert {name: each.votes for name, each in found.annotators.items()} == {"a": 1}


@pytest.mark.parametrize("as_matrix", [np.asarray, sparse.csr_array])
def test_features_settle_what_the_votes_cannot(as_matrix):
    cast, truth = simulated_votes(MIXED, votes=2)
    found = consensus(*cast, features=as_matrix(features_of(truth)))
    tasks, _, labels = cast
    has_right_vote = len(set(tasks[labels == truth[tasks]])) / len(truth)
    assert accuracy(found, truth) > has_right_vote - 0.02 > accuracy(consensus(*cast), truth) + 0.05


def test_features_of_noise_do_no_harm():
    changes = []
    for seed in range(5):
        cast, truth = simulated_votes(MIXED, seed=seed)
        found = consensus(*cast, features=features_of(truth, apart=0))
        changes.append(accuracy(found, truth) - accuracy(consensus(*cast), truth))
    assert np.mean(changes) == pytest.approx(0, abs=0.004)


def test_kept_opinions_stand_in_for_features_and_tasks_may_lack_both():
    (tasks, workers, labels), truth = simulated_votes(MIXED, votes=2)
    names = [f"task {task}" for task in tasks]
    rows = {f"task {task}": task for task in range(300)}

    first = consensus(names, workers, labels, features=features_of(truth), rows=rows)
    again = consensus(names, workers, labels, opinions=first.opinions)

    assert first.opinions.keys() == rows.keys()
    assert np.mean([first.labels[name] == again.labels[name] for name in names]) > 0.99


@pytest.mark.parametrize("checked", [0, 30])
def test_the_model_points_at_a_lone_vote_but_never_overturns_it(checked):
    truth = np.append(np.arange(399) % 4, 4)
    X = features_of(truth, apart=6)
    X[[398, 399]] = X[0] + 0.1
    tasks = [*range(400), *range(checked)]

    found = consensus(tasks, [0] * 400 + [1] * checked, truth[tasks], features=X)

    assert accuracy(found, truth) == 1
    if not checked:
        assert found.likely_wrong[0][:2] == (398, 2)
        assert found.likely_wrong[0].rival == 0


def test_the_lone_votes_for_a_rare_class_are_kept():
    (tasks, workers, labels), _ = simulated_votes([1] * 4, votes=1, shares=(0.98, 0.02))
    found = consensus([*tasks, 0], [*workers, 9], [*labels, labels[0]])
    assert list(found.labels.values()) == labels.tolist()
    assert min(found.confidences.values()) > 0.8


def multi_label_votes():
    random = np.random.default_rng(0)
    truth = random.random((500, 12)) < np.linspace(0.3, 0.03, 12)
    (tasks, workers, _), _ = simulated_votes(MIXED, tasks=500)
    knows = (
        random.random((len(tasks), 12)) < np.array([0.95] * 3 + [0.8] * 3 + [0] * 2)[workers, None]
    )
    ticks = np.where(knows, truth[tasks], random.random(knows.shape) < 0.15)
    return (tasks, workers, ticks), truth


def test_multi_label_beats_the_majority_and_finds_the_guessers():
    (tasks, workers, ticks), truth = multi_label_votes()
    sets = [frozenset(np.flatnonzero(row).tolist()) for row in truth]
    majority = ((ticks.reshape(500, 3, 12).sum(axis=1) > 1) == truth).all(axis=1).mean()

    found = consensus(tasks, workers, ticks)
    helped = consensus(tasks, workers, ticks, features=4 * truth + features_of(tasks[:500] * 0))

    assert accuracy(helped, sets) > accuracy(found, sets) > majority + 0.1
    assert (
        found.labels == consensus(tasks, workers, [list(np.flatnonzero(t)) for t in ticks]).labels
    )
    assert {name for name, each in found.annotators.items() if each.is_spammer} == {6, 7}


def test_multi_label_keeps_empty_answers_and_obeys_the_truth():
    labels = [{"a", "b"}, ["b", "a"], ("a",), set(), set(), {"a"}]
    found = consensus([1, 1, 1, 2, 2, 3], ["p", "q", "r", "p", "q", "p"], labels, truth={3: ["c"]})
    assert found.labels == {1: {"a", "b"}, 2: set(), 3: {"c"}}
    assert [(each.task, each.rival) for each in found.disputed] == [(1, {"a"})]


@pytest.mark.parametrize(
    ("votes", "options", "message"),
    [
        (([1], [1, 2], [1]), {}, "equally long; got 1, 2, 1"),
        (("ab", [1, 2], [1, 2]), {}, "tasks must be a sequence"),
        (([None], [1], [1]), {}, "tasks must name one"),
        (([1], [[2]], [1]), {}, "workers must hold names"),
        (([1, 2], [1, 1], ["a", {"b"}]), {}, "all sets of classes or all single; got 'a'"),
        (([1], [1], np.array([[2, 0]])), {}, "0 or 1"),
        (([5], [1], [1]), {"features": np.eye(2)}, "row numbers from 0 to 1; got 5"),
        (([0], [1], [1]), {"features": np.eye(2), "opinions": {}}, "not both"),
        (([1, 2], [1, 1], [1, 2]), {"accepted": [True] * 3}, r"each of the 2 votes.*\(3,\)"),
        (([1, 2], [1, 1], [1, None]), {"accepted": [False]}, r"each of the 2 votes.*\(1,\)"),
        (([0, 1], [1, 1], [1, 2]), {"opinions": {0: {1: 7}}}, "probabilities; got 7"),
    ],
)
def test_bad_input_is_named(votes, options, message):
    with pytest.raises(ValueError, match=message):
        consensus(*votes, **options)


def test_too_many_classes_are_refused_before_any_work(monkeypatch):
    monkeypatch.setattr(run, "SingleChoice", None)
    tasks = np.arange(20_000)
    with pytest.raises(ValueError, match="20,000 votes in 20,000 classes are too many"):
        consensus(tasks // 2, tasks % 2, tasks)


few = st.integers(0, 3)


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.sampled_from([few, st.frozensets(few)]).flatmap(
        lambda label: st.tuples(
            st.lists(st.tuples(few, few, label), max_size=12),
            st.dictionaries(few, label, max_size=2),
        )
    ),
    st.dictionaries(few, st.dictionaries(few, st.sampled_from([0, 0.3, 1]))),
)
def test_any_small_crowd_gets_a_whole_result(votes_and_truth, opinions):
    votes, truth = votes_and_truth
    columns = [[vote[place] for vote in votes] for place in range(3)]

    found = consensus(*columns, truth=truth, opinions=opinions)

    assert found.labels.keys() == {*columns[0], *truth}
    assert truth.items() <= found.labels.items()
    assert all(0 <= confidence <= 1 for confidence in found.confidences.values())
    assert found.annotators.keys() == set(columns[1])
    assert found.agreement is None or -1 <= found.agreement <= 1
    assert len(found.disputed) + len(found.likely_wrong) <= len(found.labels)
    assert 0 <= found.model_doubt <= 1


@pytest.mark.parametrize("corrections", [1, 3, 10])
@pytest.mark.parametrize("with_features", [False, True])
def test_a_few_corrections_leave_the_other_labels_and_everyones_name_alone(
    corrections, with_features
):
    (tasks, workers, labels), truth = simulated_votes([0.9] * 3, votes=1, shares=(0.8, 0.2))
    corrected = {task: truth[task] for task in np.flatnonzero(labels != truth)[:corrections]}
    features = features_of(truth) if with_features else None

    found = consensus(tasks, workers, labels, truth=corrected, features=features)

    assert found.labels == dict(enumerate(labels)) | corrected
    assert np.mean(list(found.confidences.values())) > 0.85
    assert not any(each.is_spammer for each in found.annotators.values())


def test_a_few_unlucky_checks_overturn_no_label_and_ask_for_few_votes():
    labels = [int(task % 10 == 9) for task in range(200)]
    found = consensus([*range(200), *range(6)], [0] * 200 + [1] * 6, [*labels, 1, 1, 1, 0, 0, 0])
    assert list(found.labels.values())[6:] == labels[6:]
    assert len(worth_another_vote(found)) <= 25


def test_a_small_crowd_of_equals_is_about_as_good_as_its_majority():
    runs = [simulated_votes([0.4] * 3, tasks=30, shares=(0.5, 0.5), seed=s) for s in range(40)]
    leads = [accuracy(consensus(*cast), t) - majority_accuracy(cast, t) for cast, t in runs]
    assert np.mean(leads) > -0.015


def test_a_tie_does_not_depend_on_the_order_and_a_column_is_a_list():
    assert (
        consensus([1, 1], [1, 2], ["b", "a"]).labels == consensus([1, 1], [2, 1], ["a", "b"]).labels
    )
    assert consensus([1, 2], [1, 1], pd.DataFrame({"label": [0, 1]})).labels == {1: 0, 2: 1}


def test_accepted_labels_flatter_neither_confidence_nor_workers():
    tasks, workers = np.repeat(np.arange(60), 3), np.tile([0, 1, 2], 60)
    labels, accepted = tasks % 3, np.ones(180, bool)
    labels[0], accepted[0] = 2, False

    plain = consensus(tasks, workers, labels)
    found = consensus(tasks, workers, labels, accepted=accepted)

    assert plain.confidences[5] > 0.99
    assert plain.agreement > 0.95
    assert plain.annotators[1].accuracy > 0.95
    assert (found.labels[5], found.confidences[5], found.agreement) == (2, 0.9, None)
    assert found.annotators[1][:3] == (60, 0, None)
    assert found.disputed == [(0, 2, pytest.approx(0.5), 0, pytest.approx(0.5))]
    assert worth_another_vote(found) == [0]


@pytest.mark.parametrize(
    "as_ids",
    [
        lambda ids: ids.astype(np.uint8),
        lambda ids: (ids - 100).astype(np.int8),
        lambda ids: ids * 10**15,
        lambda ids: ids.astype(np.uint64) + np.uint64(2**63),
        lambda ids: pd.Series(ids, index=ids[::-1]),
    ],
)
@pytest.mark.parametrize("with_blanks", [False, True])
def test_arrays_of_ids_give_what_lists_give(as_ids, with_blanks):
    cast, _ = simulated_votes(MIXED, tasks=200)
    order = np.random.default_rng(0).permutation(len(cast[0]))
    columns = [as_ids(column[order]) for column in cast]
    lists = [column.tolist() for column in columns]
    truth = {lists[0][7]: lists[2][0], "no votes": lists[2][1]}
    if with_blanks:
        columns[2] = np.ma.masked_array(np.asarray(columns[2]), order % 5 == 0)
        lists[2] = columns[2].tolist()

    found, expected = consensus(*columns, truth=truth), consensus(*lists, truth=truth)

    assert repr(found.labels) == repr(expected.labels)
    assert found.confidences == expected.confidences
    assert repr(found.annotators) == repr(expected.annotators)
