"""The part of `status` that is about each question's labels and model."""

from collections.abc import Iterator

from label_ranker.insights.findings import Learning
from label_ranker.insights.status import Status

_CLASSES_NAMED = 5


def labelled_line(status: Status) -> str:
    """With several questions, the classes are in `learning_lines`."""
    classes = status.classes if len(status.questions) == 1 else {}
    return f"  Labelled: {status.labelled_tasks:,}{_classes(classes)}"


def learning_lines(status: Status) -> Iterator[str]:
    if len(status.questions) > 1:
        for question in status.questions:
            count = question.labelled_tasks
            labelled = "not counted yet" if count is None else f"{count:,} labelled"
            yield f"  Question: {question.name!r}, {labelled}{_classes(question.classes)}"
            if question.unseen_classes and question.classes:
                yield f"    Unseen: {_first_few(question.unseen_classes)}"
            if question.learning:
                yield f"    Model:  {_figure(question.learning)}"
    elif status.learning.question:
        yield f"  Model:    {_figure(status.learning)}"
    yield f"  Advice:   {status.learning.advice}. {status.learning.reason}"


def _figure(learning: Learning) -> str:
    if (now := learning.accuracy) is None:
        return f"no figure. {learning.why_no_accuracy}"
    interval = f"{now.low:.0%} to {now.high:.0%}, from {now.tasks:,} random tasks"
    doubt = "" if learning.has_learnt else " Guessing could do as well."
    return f"about {now.rounded:.0%} right ({interval}). {learning.scope}{doubt}"


def _classes(classes: dict[str, int]) -> str:
    counts = [f"{name}: {count:,}" for name, count in classes.items()]
    return f" ({_first_few(counts)})" if counts else ""


def _first_few(classes: list[str]) -> str:
    rest = classes[_CLASSES_NAMED:]
    return ", ".join(classes[:_CLASSES_NAMED] + [f"and {len(rest):,} more"] * bool(rest))
