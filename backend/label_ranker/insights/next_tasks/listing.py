"""The tasks that are served next, as people may read about them."""

import re

from label_ranker.insights.findings import Findings, Reason
from label_ranker.insights.next_tasks.reason_words import why_ranked
from label_ranker.insights.task_views import task_view
from label_ranker.label_studio.priorities import HEAD, shunned_priority, unreadable_priority
from label_ranker.labelling.config import LabellingConfig
from label_ranker.labelling.read_task import ATTACHED
from label_ranker.projects.liveness import TASKS_SHOWN
from label_ranker.store import Store
from label_ranker.store.slots import Slot
from label_ranker.store.tables import Project

_PREVIEW_LENGTH = 160
_INLINE_IMAGE = re.compile(r"data:image/(png|jpeg|gif|webp);base64,[\w+/=]+", re.ASCII)


class NextTask(Reason):
    task_id: int
    preview: str
    text: str  # The preview without the addresses of images.
    images: int  # How many it has.
    image: str | None  # A small one that the task itself holds, as a data URI.
    is_random: bool
    is_reopened: bool
    why: str


def next_tasks(
    store: Store, project: Project, config: LabellingConfig, findings: Findings
) -> list[NextTask]:
    places = store.slots(project.id).served(TASKS_SHOWN)
    shown = store.tasks(project.id).shown_values([place.task_id for place in places])
    options, names_question = project.options, len(findings.crowds) > 1

    def described(place: Slot) -> NextTask:
        cells, reason = shown.get(place.task_id, {}), findings.reasons.get(place.task_id, Reason())
        view = task_view(config, cells)
        return NextTask(
            task_id=place.task_id,
            preview=preview(cells),
            text=preview(view.texts),
            images=view.images,
            image=next(filter(_INLINE_IMAGE.fullmatch, cells.values()), None),
            is_random=place.is_random,
            is_reopened=place.reserve_priority < HEAD.low,
            why=_why_not_ranked(place)
            or why_ranked(reason, options, names_question=names_question),
            **dict(reason),
        )

    return list(map(described, places))


def _why_not_ranked(place: Slot) -> str | None:
    if place.reserve_priority < HEAD.low:
        return "It needs another vote."
    if place.reserve_priority == unreadable_priority(place.task_id):
        return "It cannot be read, so it is not ranked."
    if place.reserve_priority == shunned_priority(place.task_id):
        return "People skip it, so it comes last."
    return "Drawn at random, to test the model." if place.is_random else None


def preview(cells: dict[str, str], length: int = _PREVIEW_LENGTH) -> str:
    texts = (text for text in cells.values() if not text.startswith((ATTACHED, "data:")))
    whole = " | ".join(texts)
    return whole if len(whole) <= length else whole[: length - 1] + "…"
