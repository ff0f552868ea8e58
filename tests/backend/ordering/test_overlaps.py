"""Which tasks are open for how many people."""

import pytest

from label_ranker.labelling.consensus import QuestionConsensus
from label_ranker.labelling.origins import Origin
from label_ranker.labelling.read_task import ReadTask
from label_ranker.options.extra_params import Voting
from label_ranker.ordering.overlaps.wanted import AWAY_SECONDS, Overlaps
from label_ranker.questions import Choices
from label_ranker.store.tasks import Openness
from tests.support.stored import answer

OPEN, CLOSED = True, False


@pytest.fixture
def changes(service, project):
    """Takes {task: (overlap, is open, answers)}, and gives the changes to those tasks."""

    def plan(votes, tasks, skip_queue="REQUEUE_FOR_OTHERS", most_votes=3, **state):
        stored = service.store.tasks(7)
        stored.delete(stored.ids())
        stored.save(
            [
                ReadTask(i, is_open, {"text": "t"}, None, answers, overlap)
                for i, (overlap, is_open, *answers) in tasks.items()
            ]
        )
        state = {"own_overlaps": {}, "last_old_answer": 0, "unfinished": []} | state
        voting = Voting(votes=votes, original_maximum=1, **state)
        work, now = service.store.snapshot(project), stored.openness(list(tasks))
        return dict(Overlaps(voting, work, now, skip_queue, most_votes, False).changes())

    return plan


def test_a_fixed_number_holds_for_new_and_unfinished_tasks_only(changes):
    tasks = {
        1: (1, CLOSED, answer(1, 1, "a")),
        2: (1, CLOSED, answer(2, 1, "a")),
        3: (1, OPEN, answer(3, 1, None)),
        4: (1, CLOSED, answer(4, 1, "a")),
        5: (1, OPEN),
    }
    assert changes(3, tasks, last_old_answer=301, unfinished=[2]) == dict.fromkeys(
        [2, 3, 4, 5], Openness(3, OPEN)
    )


def test_both_outcomes_of_the_reopening_race_are_mended(changes):
    tasks = {
        1: (2, CLOSED, answer(1, 1, "a")),
        2: (2, OPEN, answer(2, 1, "a"), answer(2, 2, "a")),
    }
    for votes in (2, "adaptive"):
        assert changes(votes, tasks) == {1: (2, OPEN), 2: (2, CLOSED)}


def test_a_second_annotation_by_one_person_does_not_use_up_anothers_place(changes):
    twice = answer(1, 1, "a"), answer(1, 1, "b")._replace(id=999)
    assert changes(2, {1: (2, OPEN, *twice)}) == {1: (3, OPEN)}
    assert changes(2, {1: (3, OPEN, *twice, answer(1, 2, "b"))}) == {1: (2, CLOSED)}


@pytest.mark.parametrize(
    ("skip_queue", "wanted"),
    [
        ("REQUEUE_FOR_OTHERS", {}),
        ("REQUEUE_FOR_ME", {1: (3, OPEN)}),
        ("IGNORE_SKIPPED", {1: (2, CLOSED)}),
    ],
)
def test_a_skip_counts_as_the_project_says(changes, skip_queue, wanted):
    assert changes(2, {1: (2, OPEN, answer(1, 1, "a"), answer(1, 2, None))}, skip_queue) == wanted


def test_a_dispute_is_reopened_only_while_someone_may_settle_it(changes):
    dispute = 2, CLOSED, answer(1, 1, "a"), answer(1, 2, "b")
    waiting = 3, OPEN, *dispute[2:]

    def third_person(**how):
        return {2: (1, CLOSED, answer(2, 3, "a", origin=Origin.GROUND_TRUTH, **how))}

    assert changes("adaptive", {1: dispute}) == {}
    assert changes("adaptive", {1: dispute} | third_person()) == {1: (3, OPEN)}
    assert changes("adaptive", {1: dispute} | third_person(), most_votes=2) == {}
    assert changes("adaptive", {1: waiting} | third_person()) == {}
    assert changes("adaptive", {1: waiting} | third_person(age=AWAY_SECONDS + 1)) == {
        1: (2, CLOSED)
    }
    assert changes("adaptive", {1: (*waiting, answer(1, 3, None))}) == {1: (2, CLOSED)}


def test_a_machines_label_is_no_vote_and_finishes_a_task_only_by_the_admins_wish(changes):
    def machine(task_id):
        return answer(task_id, 9, "a", origin=Origin.MACHINE)

    tasks = {1: (1, CLOSED, machine(1)), 2: (2, CLOSED, machine(2), answer(2, 1, "a"))}
    assert changes(2, tasks) == {1: (3, OPEN), 2: (3, OPEN)}
    assert changes("adaptive", tasks | {3: (1, CLOSED, answer(3, 2, "a"))}).keys() <= {2, 3}


def test_imports_are_votes_but_show_nobody_at_work(changes):
    imports = [
        answer(1, person, label, origin=Origin.IMPORT) for person, label in [(1, "a"), (2, "b")]
    ]
    third = answer(2, 3, "a", origin=Origin.IMPORT)
    assert changes("adaptive", {1: (1, CLOSED, *imports), 2: (1, CLOSED, third)}) == {}
    nameless = [each._replace(annotator=1, author=None) for each in imports]
    assert changes(2, {1: (1, CLOSED, *nameless)}) == {}


@pytest.mark.parametrize("origin", [Origin.REVIEWER, Origin.DECISION])
def test_a_settled_task_waits_for_no_more_votes(changes, origin):
    waiting = 4, OPEN, answer(1, 1, "a"), answer(1, 2, "b"), answer(1, 3, "a", origin=origin)
    for votes in (4, "adaptive"):
        assert changes(votes, {1: waiting, 2: (4, OPEN, answer(2, 4, None))})[1] == (3, CLOSED)


def test_a_tasks_own_overlap_is_respected(changes):
    assert changes("adaptive", {1: (4, OPEN, answer(1, 1, "a"))}, own_overlaps={1: 4}) == {}


def test_a_person_votes_once_skips_are_no_votes_and_the_truth_wins():
    answers = [
        *(answer(1, 1, "a"), answer(1, 2, "b"), answer(1, 3, "b")),
        *(answer(2, 1, "a"), answer(2, 1, "a"), answer(2, 1, "b")),
        *(answer(3, 1, None), answer(3, 2, None), answer(3, 3, "a")),
        answer(4, 1, None),
        *(answer(5, 4, "a", origin=Origin.GROUND_TRUTH), answer(5, 5, "b"), answer(5, 6, "b")),
        *(answer(6, 1, label)._replace(author=None) for label in "ccca"),
    ]
    assert QuestionConsensus(answers, Choices("q")).labels == {
        1: "b",
        2: "b",
        3: "a",
        5: "a",
        6: "c",
    }
