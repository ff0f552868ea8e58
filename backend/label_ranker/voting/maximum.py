"""Sets a project's `maximum_annotations` without reopening finished tasks, and puts it back."""

from collections.abc import Callable
from contextlib import suppress

from label_ranker.errors import Problem
from label_ranker.label_studio import payloads
from label_ranker.label_studio.client import LabelStudio, NoSuchTask
from label_ranker.label_studio.filters import PARTLY_ANSWERED, is_finished, number
from label_ranker.voting.setting import Votes, Voting

_MOST_REMEMBERED = 20_000
Progress = Callable[[int, int], None]


def plan_voting(
    label_studio: LabelStudio,
    remote: payloads.Project,
    earlier: Voting | None,
    votes: Votes,
    *,
    revisit: bool,
) -> Voting:
    """Note how the project stands. Nothing is changed."""
    if earlier and earlier.votes == votes:
        return earlier.model_copy(update={"last_old_answer": 0}) if revisit else earlier
    if remote.overlap_cohort_percentage < 100 and (remote.maximum_annotations, votes) != (
        1,
        "adaptive",
    ):
        raise Problem(
            f"This project gives several votes to {remote.overlap_cohort_percentage}% of its "
            "tasks, and Label Studio picks them anew at every import. Set its "
            "overlap_cohort_percentage to 100 before using --votes."
        )
    maximum = remote.maximum_annotations
    differing = is_finished(False), number("overlap", "not_equal", maximum)
    own_overlaps = (
        earlier.own_overlaps
        if earlier
        else {task.id: task.overlap for task in label_studio.all_tasks(remote.id, *differing)}
    )
    # A task that adaptive voting reopened had been finished.
    was_adaptive = earlier and earlier.votes == "adaptive"
    started = [] if was_adaptive else list(label_studio.all_tasks(remote.id, *PARTLY_ANSWERED))
    if max(len(own_overlaps), len(started)) > _MOST_REMEMBERED:
        raise Problem(
            f"More than {_MOST_REMEMBERED:,} open tasks are partly answered or have an overlap of "
            "their own, which is too many to put back later. Let people finish some first."
        )
    last = label_studio.first_task(remote.id, is_finished(True), by="-completed_at")
    old_answers = [answer.id for answer in last.annotations] if last and not revisit else []
    return Voting(
        votes=votes,
        original_maximum=earlier.original_maximum if earlier else maximum,
        own_overlaps=own_overlaps,
        last_old_answer=max(old_answers, default=0),
        unfinished=[task.id for task in started],
    )


def take_over(label_studio: LabelStudio, remote: payloads.Project, voting: Voting) -> None:
    if remote.maximum_annotations != voting.maximum:
        _set_maximum(label_studio, remote, voting.maximum, reopen=not voting.last_old_answer)


def hand_back(
    label_studio: LabelStudio, remote: payloads.Project, voting: Voting, progress: Progress
) -> None:
    """Close every task that we reopened, and restore the project's own settings."""
    now, original = remote.maximum_annotations, voting.original_maximum
    # 1 and 2 are also the steps on the way, where an earlier try may have been cut short.
    if now not in (1, 2, voting.maximum, original):
        return  # An admin has chosen another since, and that overwrote our overlaps.
    if original == 1 and not voting.own_overlaps:
        _reset_overlaps(label_studio, remote)
        return
    unfinished = set(voting.unfinished) | voting.own_overlaps.keys()
    if voting.maximum > 1:
        unfinished |= {task.id for task in label_studio.all_tasks(remote.id, *PARTLY_ANSWERED)}
    _set_maximum(label_studio, remote, original, reopen=False)
    changes = {}
    for task in label_studio.all_tasks(remote.id):
        people, overlap = task.voters(remote.skip_queue), voting.own_overlaps.get(task.id, original)
        stays_finished = people and task.id not in unfinished
        if not stays_finished and (task.overlap, task.is_labeled) != (overlap, people >= overlap):
            changes[task.id] = overlap, people >= overlap
    for done, (task_id, (overlap, finished)) in enumerate(changes.items(), start=1):
        with suppress(NoSuchTask):
            label_studio.set_overlap(task_id, overlap, is_finished=finished)
        progress(done, len(changes))


def _set_maximum(
    label_studio: LabelStudio, remote: payloads.Project, maximum: int, *, reopen: bool
) -> None:
    """Label Studio gives a new maximum to the tasks with an overlap above 1, or else to all.

    So one decoy with such an overlap keeps the others as they are, and finished ones finished.
    """
    _reset_overlaps(label_studio, remote)
    if maximum == 1:
        return
    finished = None if reopen else label_studio.first_task(remote.id, is_finished(True))
    decoy = finished and (label_studio.first_task(remote.id, is_finished(False)) or finished)
    if decoy:
        label_studio.set_overlap(decoy.id, 2, is_finished=decoy.is_labeled)
    label_studio.change_project(remote.id, maximum_annotations=maximum)
    if decoy and decoy.is_labeled:
        label_studio.set_overlap(decoy.id, 1, is_finished=True)


def _reset_overlaps(label_studio: LabelStudio, remote: payloads.Project) -> None:
    """Changing the maximum to 1 sets every overlap to 1, and finishes every answered task."""
    if remote.maximum_annotations == 1:
        if not label_studio.first_task(remote.id, number("overlap", "greater", 1)):
            return
        label_studio.change_project(remote.id, maximum_annotations=2)
    label_studio.change_project(remote.id, maximum_annotations=1)
