"""Writes a project's status as lines for the terminal."""

from collections.abc import Iterator

from label_ranker.base.plurals import counted, first_few
from label_ranker.insights.crowd import Annotator, CrowdReport, VoteSummary
from label_ranker.insights.report import LearningReport
from label_ranker.insights.status import Status
from label_ranker.projects.leftovers import LeftoverStatus, purge_hint

# By judgement, so that a status fits a screen or two. --json has more.
_TASKS_SHOWN, _PEOPLE_SHOWN, _CLASSES_NAMED = 5, 30, 5


def leftover_lines(left: LeftoverStatus) -> Iterator[str]:
    """Tell what a disconnected project still has in Label Studio."""
    yield f"Project {left.project_id}: {left.state}"
    yield f"  Left:     {left.note} {purge_hint(left.project_id)}"


def status_lines(status: Status) -> Iterator[str]:
    """Tell a connected project's state, model, annotators and notes."""
    failing = ", but failing" if status.error and status.backend_is_running else ""
    yield f"Project {status.project_id}, {status.title!r}: {status.state}{failing}"
    if status.counts_as_of:
        yield f"  As of:    {status.counts_as_of}. Work in Label Studio since then is not counted."
    tasks = f"{status.tasks:,}, of which {status.open_tasks:,} open"
    if status.tasks_read < status.tasks:
        tasks = f"{status.tasks_read:,} of {status.tasks:,} read"
    yield f"  Tasks:    {tasks}; {status.tasks_encoded:,} encoded"
    classes = _classes(status.classes) if len(status.questions) == 1 else ""
    yield f"  Labelled: {status.labelled_tasks:,}{classes}"
    active = "" if status.counts_as_of else f"{status.active_annotators} in the last ten minutes; "
    yield f"  People:   {active}{counted(status.skips, 'skip')}"
    pending = f"; {counted(status.pending_writes, 'write')} to go" if status.pending_writes else ""
    changed = f", last changed {status.published_at}" if status.published_at else ""
    idle = {"stopped": ", not being updated", "paused": ", not served"}.get(status.state, "")
    yield f"  Order:    {counted(status.ranked_tasks, 'task')}{idle}{changed}{pending}"
    if last := status.last_round:
        writes = counted(last.writes, "write")
        yield f"  Round:    the last took {last.seconds_to_rank} s to rank, and {writes}"
    if job := status.job:
        yield f"  Job:      {job.step}, {job.done:,} of {job.total:,}"
    yield from _learning_lines(status)
    yield f"  Options:  {status.options.summary}"
    for crowd in (status.crowd, *status.more_crowds):
        if status.more_crowds and crowd.annotators:
            yield f"  Question: {crowd.question!r}"
        yield from _crowd_lines(crowd)
    yield from (f"  Note:     {note}" for note in status.notes)
    if status.error:
        yield f"  Error:    {status.error}"


def _learning_lines(status: Status) -> Iterator[str]:
    if len(status.questions) > 1:
        for question in status.questions:
            count = question.labelled_tasks
            labelled = "not counted yet" if count is None else f"{count:,} labelled"
            yield f"  Question: {question.name!r}, {labelled}{_classes(question.classes)}"
            if question.unseen_classes and question.classes:
                yield f"    Unseen: {first_few(question.unseen_classes, _CLASSES_NAMED)}"
            if question.learning:
                yield f"    Model:  {_figure(question.learning)}"
    elif status.learning.question:
        yield f"  Model:    {_figure(status.learning)}"
    yield f"  Advice:   {status.learning.advice}. {status.learning.reason}"


def _figure(learning: LearningReport) -> str:
    if (now := learning.accuracy) is None:
        return f"no figure. {learning.why_no_accuracy}"
    interval = f"{now.low:.0%} to {now.high:.0%}, from {now.tasks:,} random tasks"
    doubt = "" if learning.has_learnt else " Guessing could do as well."
    return f"about {now.rounded:.0%} right ({interval}). {learning.scope}{doubt}"


def _classes(classes: dict[str, int]) -> str:
    counts = [f"{name}: {count:,}" for name, count in classes.items()]
    return f" ({first_few(counts, _CLASSES_NAMED)})" if counts else ""


def _crowd_lines(crowd: CrowdReport) -> Iterator[str]:
    if not (crowd.annotators or crowd.votes):
        return
    if crowd.agreement is not None:
        yield f"  Votes:    {crowd.votes:,}; Krippendorff's alpha {crowd.agreement:.2f}"
    people = sorted(crowd.annotators, key=lambda person: not person.is_spammer)[:_PEOPLE_SHOWN]
    width = max(map(len, ["Annotator", *(person.name for person in people)]))
    if people:
        yield f"  {'Annotator':{width}}   Votes  Skips  Seconds  Accuracy (95%)"
    for person in people:
        seconds = "" if person.seconds_a_task is None else f"{person.seconds_a_task:.1f}"
        counts = f"{person.votes:7,} {person.skips:6,} {seconds:>8}"
        yield f"  {person.name:{width}} {counts}  {_judgement(person)}"
    if more := len(crowd.annotators) - len(people):
        yield f"  and {more:,} more; --json lists all"
    if accepted := sum(person.accepted for person in crowd.annotators):
        votes = counted(accepted, "vote")
        yield f"  {votes} only accepted a pre-label. Accuracy and alpha leave them out."
    elif crowd.question and people and not any(person.checked for person in crowd.annotators):
        yield "  Accuracy needs tasks with several votes or a ground truth: see connect --votes."
    yield from _tasks("Disputed", crowd.disputed_count, crowd.disputed)
    yield from _tasks("Likely wrong", crowd.likely_wrong_count, crowd.likely_wrong)
    if crowd.disputed or crowd.likely_wrong:
        yield "  Settle them under Review on the project's admin page."
    if crowd.shunned:
        first = ", ".join(map(str, crowd.shunned[:_TASKS_SHOWN]))
        yield f"  Set aside, as people skip them: {crowd.shunned_count:,} (task {first})"


def _judgement(person: Annotator) -> str:
    if person.accuracy is None or person.interval is None:
        return f"settled {person.settled:,}" if person.settled else "unknown"
    figures = "{:.0%} ({:.0%} to {:.0%})".format(person.accuracy, *person.interval)
    if person.is_spammer:
        return f"{figures}  likely spammer"
    usual = (
        f"  says {c.given!r} for {c.label!r} ({counted(c.times, 'time')})"
        for c in person.confusions
    )
    return figures + next(usual, "")


def _tasks(title: str, count: int, tasks: list[VoteSummary]) -> Iterator[str]:
    if tasks:
        yield f"  {title}: {count:,}, the least sure first"
    for task in tasks[:_TASKS_SHOWN]:
        votes = ", ".join(f"{times} for {label!r}" for label, times in task.votes.items())
        yield (
            f"    task {task.task_id}: {task.label!r} {task.confidence:.0%}, "
            f"{task.rival!r} {task.rival_confidence:.0%} ({votes})"
        )
