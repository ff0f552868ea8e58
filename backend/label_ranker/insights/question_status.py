"""Sums up what is known of each question, and then of all: one figure and one piece of advice."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pydantic import BaseModel

from label_ranker.base.plurals import counted
from label_ranker.insights.report import LearningReport, ProjectReport
from label_ranker.labelling.config import LabellingConfig

# Once this share is labelled, we warn that the tasks left are not typical. Set by judgement.
_SHARE_THAT_SKEWS = 0.1
# A figure is withdrawn once the unlabelled tasks have grown by a quarter, as in `random_sample`.
# A few more are allowed, by judgement, so that one reopened task does not end a small pool's.
_MOST_GROWTH, _FEW_TASKS = 0.25, 5
_WEAKEST_FIRST = ["none", "keep going", "gains are small", "target met"]
_NOTHING_LEFT = (
    "No unlabelled task is left that could test the model. Earlier figures were about the tasks "
    "left at the time, and say nothing about new data."
)
_NEW_TASKS = "New tasks have come, and the figure so far says nothing about them."
_CONTROLS_NAMED = 5  # As many as read well in a sentence.


class TaskCounts(NamedTuple):
    """How many tasks a project has now."""

    tasks: int
    unlabelled: int  # Open and readable, and nobody has answered or skipped them.
    is_whole: bool  # False while the project is still being read.


class QuestionStatus(BaseModel):
    """One question's labels and model."""

    name: str
    # For a sub-question, only those that asked it. None until a review has counted them.
    labelled_tasks: int | None
    classes: dict[str, int]
    unseen_classes: list[str]
    learning: LearningReport | None  # None if the question is not learnt.


def question_statuses(
    config: LabellingConfig, report: ProjectReport, counts: TaskCounts
) -> Iterator[QuestionStatus]:
    """Give each question as the last review found it, given how many tasks are unlabelled now."""
    classes = {crowd.question: crowd.classes for crowd in report.crowds}
    found = {learning.question: learning for learning in report.learnings}
    for question in config.questions:
        name, learning = question.name, None
        if config.learnt:
            learning = _as_of_now(found.get(name, LearningReport(question=name)), counts)
            if question.conditions and learning.scope:
                learning.scope += " Only those that ask this question count, and a blank is a miss."
        seen = classes.get(name, {})
        yield QuestionStatus(
            name=name,
            labelled_tasks=report.labelled_tasks.get(name),
            classes=seen,
            unseen_classes=[option for option in question.options if option not in seen],
            learning=learning,
        )


def overall_learning(config: LabellingConfig, questions: list[QuestionStatus]) -> LearningReport:
    """Give the figure of the weakest question, and the advice that all of them allow."""
    learnings = [question.learning for question in questions if question.learning]
    if not learnings:
        reason = "No question is learnt, so there is no model to judge."
        return LearningReport(
            advice="none", reason=reason, why_no_accuracy=reason, is_up_to_date=True
        )
    weakest = min(learnings, key=_strength)
    last = min(learnings, key=lambda each: (_WEAKEST_FIRST.index(each.advice), _strength(each)))
    reason, left_out = last.reason, _controls_left_out(config)
    is_held_back = len(learnings) > 1 and last.advice in ("keep going", "gains are small")
    if is_held_back:
        reason = f"{last.question!r} is the furthest behind. {reason}"
    elif len(learnings) > 1 and last.advice == "target met":
        reason = f"Every question meets it; the weakest is {last.question!r}. {reason}"
    if left_out and last.advice in ("gains are small", "target met"):
        reason += f" This leaves out {quoted_names(left_out)}, which the model does not learn."
    changes = [each.changed_share for each in learnings if each.changed_share is not None]
    return weakest.model_copy(
        update={
            "advice": last.advice,
            "reason": reason,
            "held_back_by": last.question if is_held_back else None,
            "left_out": left_out,
            "has_learnt": all(each.has_learnt for each in learnings),
            "changed_share": max(changes) if len(changes) == len(learnings) else None,
            "is_up_to_date": all(each.is_up_to_date for each in learnings),
        }
    )


def quoted_names(controls: Sequence[str | None]) -> str:
    """Name the first few of these controls, for a message."""
    more = " and others" if controls[_CONTROLS_NAMED:] else ""
    return ", ".join(map(repr, controls[:_CONTROLS_NAMED])) + more


def _as_of_now(found: LearningReport, counts: TaskCounts) -> LearningReport:
    """Say which tasks the figure is about, or withdraw it if those are not the ones left."""
    tasks, unlabelled, is_whole = counts
    learning = found.model_copy(update={"unlabelled_tasks": unlabelled})
    then = found.unlabelled_tasks
    if is_whole and not unlabelled:
        _withdraw(learning, _NOTHING_LEFT if tasks else "The project has no tasks.")
        learning.advice, learning.reason = "none", "No new task is left to rank."
    elif then is not None and unlabelled > (1 + _MOST_GROWTH) * then + _FEW_TASKS:
        _withdraw(learning, _NEW_TASKS)
        learning.advice, learning.reason, learning.is_up_to_date = "keep going", _NEW_TASKS, False
    elif learning.accuracy:
        learning.scope = f"It is about the {counted(unlabelled, 'unlabelled task')}."
        if tasks - unlabelled >= _SHARE_THAT_SKEWS * tasks:
            learning.scope = (
                f"It is only about the {counted(unlabelled, 'task that is', 'tasks that are')} "
                f"left of {tasks:,}. Ranking takes the hard ones first, so it may be lower on "
                "new data."
            )
    elif (needed := learning.labels_needed) is not None:
        left = counted(unlabelled, "task is", "tasks are")
        too_few = f", and only {left} left" if needed >= unlabelled else ""
        more = f"A figure takes about {counted(needed, 'more labelled task')}{too_few}."
        learning.why_no_accuracy = f"{learning.why_no_accuracy} {more}"
    return learning


def _withdraw(learning: LearningReport, why: str) -> None:
    learning.accuracy, learning.curve, learning.labels_needed = None, [], None
    learning.why_no_accuracy = why


def _strength(learning: LearningReport) -> tuple[float, int]:
    """Order questions by accuracy. One with no figure comes first, as it may be the weakest."""
    if learning.accuracy:
        return learning.accuracy.accuracy, 0
    return (-2, 0) if learning.labels_needed is None else (-1, -learning.labels_needed)


def _controls_left_out(config: LabellingConfig) -> list[str]:
    """Name the controls that only people answer, also those that `--control` set aside."""
    whole, learnt = config.whole or config, {question.name for question in config.learnt}
    names = [question.name for question in whole.questions] + [name for name, _ in whole.unlearnt]
    return [name for name in names if name not in learnt]
