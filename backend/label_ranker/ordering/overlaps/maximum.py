"""Sets a project's `maximum_annotations` without reopening finished tasks, and puts it back."""

from contextlib import suppress

from label_ranker.base.progress import Progress
from label_ranker.errors import Problem, Unfit
from label_ranker.label_studio import payloads
from label_ranker.label_studio.client import LabelStudio, NoSuchTask
from label_ranker.label_studio.filters import HAS_ANNOTATIONS, is_finished, number
from label_ranker.options.extra_params import Voting
from label_ranker.options.values import Votes
from label_ranker.store.transitions import Facts

_MOST_REMEMBERED = 20_000  # Task ids in the extra params, some 260 KB of text; set by judgement.


def plan_voting(
    label_studio: LabelStudio,
    remote: payloads.Project,
    earlier: Voting | None,
    votes: Votes,
    *,
    revisit: bool,
) -> Voting:
    """Work out what to remember before we set the number of votes. Nothing is changed."""
    maximum = remote.maximum_annotations
    if earlier and earlier.is_handed_back:
        now = plan_voting(label_studio, remote, None, votes, revisit=revisit)
        if revisit or earlier.votes != votes:
            return now
        # What the pause closed or let finish was not finished before, so it gets its votes.
        unfinished = sorted({*earlier.unfinished, *now.unfinished})
        return now.model_copy(
            update={"last_old_answer": earlier.last_old_answer, "unfinished": unfinished}
        )
    if earlier and earlier.votes == votes and not earlier.was_overruled(maximum):
        last_old = 0 if revisit else earlier.last_old_answer
        return earlier.model_copy(update={"last_old_answer": last_old, "is_changing": False})
    check_overlap_cohort(remote, votes)
    differing = is_finished(False), number("overlap", "not_equal", maximum)
    own_overlaps = (
        earlier.own_overlaps
        if earlier
        else {task.id: task.overlap for task in label_studio.all_tasks(remote.id, *differing)}
    )
    closing = earlier and as_it_ends(label_studio, remote, earlier)
    unfinished = closing.unfinished if closing else _partly_answered(label_studio, remote)
    if max(len(own_overlaps), len(unfinished)) > _MOST_REMEMBERED:
        raise Problem(
            f"More than {_MOST_REMEMBERED:,} open tasks are partly answered or have an overlap of "
            "their own, which is too many to put back later. Let people finish some first."
        )
    last = label_studio.first_task(remote.id, is_finished(True), by="-completed_at")
    old_ids = [each.id for each in last.annotations] if last and not revisit else []
    return Voting(
        votes=votes,
        original_maximum=closing.original_maximum if closing else maximum,
        own_overlaps=own_overlaps,
        last_old_answer=max(old_ids, default=0),
        unfinished=unfinished,
    )


def check_overlap_cohort(remote: payloads.Project, votes: Votes) -> None:
    """Refuse a project in which Label Studio decides which tasks get several votes."""
    share, maximum = remote.overlap_cohort_percentage, remote.maximum_annotations
    if share < 100 and (maximum, votes) != (1, "adaptive"):
        raise Unfit(
            "votes",
            f"cannot be followed: this project gives several votes to {share}% of its tasks, and "
            "Label Studio picks them anew at every import. First set its "
            "overlap_cohort_percentage to 100.",
        )


def as_it_ends(label_studio: LabelStudio, remote: payloads.Project, voting: Voting) -> Voting:
    """Add to `voting` what must be saved before the maximum changes again."""
    if voting.is_changing:
        return voting
    now = remote.maximum_annotations
    # With a maximum of 1, we had closed the unfinished tasks, and the open ones had been finished.
    unfinished = voting.unfinished if voting.maximum == 1 else []
    if now > 1:
        unfinished = sorted({*unfinished, *_partly_answered(label_studio, remote)})
    original = now if voting.was_overruled(now) else voting.original_maximum
    changes = {"unfinished": unfinished, "original_maximum": original, "is_changing": True}
    return voting.model_copy(update=changes)


def _partly_answered(label_studio: LabelStudio, remote: payloads.Project) -> list[int]:
    tasks = label_studio.all_tasks(remote.id, is_finished(False), HAS_ANNOTATIONS)
    return sorted({task.id for task in tasks if task.voters(remote.skip_queue)})


def take_over(label_studio: LabelStudio, remote: payloads.Project, voting: Voting) -> None:
    """Set the project's `maximum_annotations` to what `voting` needs."""
    if remote.maximum_annotations != voting.maximum:
        _set_maximum(label_studio, remote, voting.maximum, reopen=not voting.last_old_answer)


def hand_back(
    label_studio: LabelStudio,
    facts: Facts,
    remote: payloads.Project,
    voting: Voting,
    progress: Progress,
) -> None:
    """Close every task that we reopened, and restore the project's own settings."""
    if voting.is_handed_back:
        return
    voting = as_it_ends(label_studio, remote, voting)
    facts.note_voting(voting)
    _set_maximum(label_studio, remote, voting.original_maximum, reopen=False)
    if voting.original_maximum > 1 or voting.own_overlaps:
        _restore_overlaps(label_studio, remote, voting, progress)
    facts.note_voting(voting.model_copy(update={"is_changing": False, "is_handed_back": True}))


def _restore_overlaps(
    label_studio: LabelStudio, remote: payloads.Project, voting: Voting, progress: Progress
) -> None:
    original = voting.original_maximum
    unfinished = {*voting.unfinished, *voting.own_overlaps}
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
    """Set every overlap to 1 and finish every answered task, by changing the maximum to 1."""
    if remote.maximum_annotations == 1:
        if not label_studio.first_task(remote.id, number("overlap", "greater", 1)):
            return
        label_studio.change_project(remote.id, maximum_annotations=2)
    label_studio.change_project(remote.id, maximum_annotations=1)
