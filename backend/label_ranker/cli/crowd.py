"""The part of `status` that is about annotators and doubtful labels."""

from collections.abc import Iterator

from label_ranker.base.plurals import counted
from label_ranker.insights.crowd import Annotator, Crowd, DoubtfulTask

_TASKS_SHOWN = 5
_PEOPLE_SHOWN = 30


def crowd_lines(crowd: Crowd) -> Iterator[str]:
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


def _tasks(title: str, count: int, tasks: list[DoubtfulTask]) -> Iterator[str]:
    if tasks:
        yield f"  {title}: {count:,}, the least sure first"
    for task in tasks[:_TASKS_SHOWN]:
        votes = ", ".join(f"{times} for {label!r}" for label, times in task.votes.items())
        yield (
            f"    task {task.task_id}: {task.label!r} {task.confidence:.0%}, "
            f"{task.rival!r} {task.rival_confidence:.0%} ({votes})"
        )
