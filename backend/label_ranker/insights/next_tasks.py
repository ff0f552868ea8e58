"""Lists the tasks that are served next, and says in words why each is there."""

import re

from label_ranker.insights.report import ModelDoubt, ProjectReport, Reason
from label_ranker.insights.task_views import task_view
from label_ranker.label_studio.priorities import HEAD, shunned_priority
from label_ranker.labelling.config import LabellingConfig
from label_ranker.labelling.read_task import ATTACHED
from label_ranker.options.table import Options
from label_ranker.projects.liveness import TASKS_SHOWN
from label_ranker.store import Store
from label_ranker.store.slots import Slot
from label_ranker.store.tables import Project

_PREVIEW_LENGTH = 160  # Characters: about two lines of the page's table.
_INLINE_IMAGE = re.compile(r"data:image/(png|jpeg|gif|webp);base64,[\w+/=]+", re.ASCII)
# These only choose words, and were set by judgement. The model is called unsure if its label leads
# by less than the first, or, with no rival, is less likely than the second.
_CLEAR_LEAD, _CLEAR_CONFIDENCE = 0.5, 0.75
# A task is among the least sure if the model is surer of this share of the others.
_MOST_OTHERS = 0.75


class NextTask(Reason):
    """One of the tasks that are served next, as a status shows it."""

    task_id: int
    preview: str
    text: str  # The preview without the addresses of images.
    images: int  # How many it has.
    image: str | None  # A small one that the task itself holds, as a data URI.
    is_random: bool
    is_reopened: bool
    why: str


def next_tasks(
    store: Store, project: Project, config: LabellingConfig, report: ProjectReport
) -> list[NextTask]:
    """Describe the tasks at the front of the published order."""
    slots = store.slots(project.id).served(TASKS_SHOWN)
    shown = store.tasks(project.id).shown_values([slot.task_id for slot in slots])
    options, names_question = project.options, len(report.crowds) > 1

    def described(slot: Slot) -> NextTask:
        cells, reason = shown.get(slot.task_id, {}), report.reasons.get(slot.task_id, Reason())
        view = task_view(config, cells)
        return NextTask(
            task_id=slot.task_id,
            preview=preview(cells),
            text=preview(view.texts),
            images=view.images,
            image=next(filter(_INLINE_IMAGE.fullmatch, cells.values()), None),
            is_random=slot.is_random,
            is_reopened=slot.reserve_priority < HEAD.low,
            why=_why_not_ranked(slot) or why_ranked(reason, options, names_question=names_question),
            **dict(reason),
        )

    return list(map(described, slots))


def _why_not_ranked(slot: Slot) -> str | None:
    if slot.reserve_priority < HEAD.low:
        return "It needs another vote."
    if slot.is_unreadable:
        return "It cannot be read, so it is not ranked."
    if slot.reserve_priority == shunned_priority(slot.task_id):
        return "People skip it, so it comes last."
    return "Drawn at random, to test the model." if slot.is_random else None


def preview(cells: dict[str, str], length: int = _PREVIEW_LENGTH) -> str:
    """Join a task's texts into one short line."""
    texts = (text for text in cells.values() if not text.startswith((ATTACHED, "data:")))
    whole = " | ".join(texts)
    return whole if len(whole) <= length else whole[: length - 1] + "…"


def why_ranked(reason: Reason, options: Options, *, names_question: bool) -> str:
    """Say why a ranking has put a task among the next."""
    if options.strategy == "random":
        return "The strategy is random."
    if reason.doubt and _is_unsure(reason.doubt):
        return f"{_belief(reason.doubt, names_question)}."
    if reason.other_score is not None:
        return f"Another model's score for it is {reason.other_score:.2g}, and low means unsure."
    if reason.doubt:
        return _belief(reason.doubt, names_question) + _despite_confidence(reason.doubt, options)
    if reason.reach is None:
        return "Just ranked."
    if options.strategy == options.cold_start == "auto":
        return "Picked to cover the data, as there is no model."
    return "With no model, only the strategy and the cold start place it."


def _belief(doubt: ModelDoubt, names_question: bool) -> str:
    question = f" for {doubt.question}" if names_question else ""
    # No model is certain, though its figure may round to that.
    label = f"“{doubt.label}” ({min(doubt.confidence, 0.99):.0%})"
    if not _is_unsure(doubt):
        return f"Likely {label}{question}"
    if doubt.rival is None:
        return f"Unsure of {label}{question}"
    return f"Unsure between {label} and “{doubt.rival}” ({doubt.rival_confidence:.0%}){question}"


def _is_unsure(doubt: ModelDoubt) -> bool:
    if doubt.rival_confidence is None:
        return doubt.confidence < _CLEAR_CONFIDENCE
    return doubt.confidence - doubt.rival_confidence < _CLEAR_LEAD


def _despite_confidence(doubt: ModelDoubt, options: Options) -> str:
    if doubt.surer_share >= _MOST_OTHERS:
        return f", but the model is surer of {doubt.surer_share:.0%} of the unlabelled tasks."
    if not options.is_live:
        return ". It got its place at the last retrain."
    if options.strategy == "uncertainty":
        return ". It got its place in an earlier ranking."
    if doubt.is_rare and options.strategy == "auto":
        return ", a class that has few labels so far."
    return ". It is here for variety, more than for doubt."
