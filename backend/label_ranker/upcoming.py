"""The tasks that are served next, as people may read about them."""

import re

from label_ranker.findings import Findings, Reason
from label_ranker.labelling.reading import ATTACHED
from label_ranker.scores import HEAD
from label_ranker.store import Store

TASKS_SHOWN = 10
_PREVIEW_LENGTH = 160
_INLINE_IMAGE = re.compile(r"data:image/(png|jpeg|gif|webp);base64,[\w+/=]+", re.ASCII)


class NextTask(Reason):
    task_id: int
    preview: str
    image: str | None  # A small one that the task itself holds, as a data URI.
    is_random: bool
    is_reopened: bool


def next_tasks(store: Store, project_id: int, findings: Findings) -> list[NextTask]:
    places = store.slots(project_id).served(TASKS_SHOWN)
    shown = store.tasks(project_id).shown_values([place.task_id for place in places])
    return [
        NextTask(
            task_id=place.task_id,
            preview=preview(cells),
            image=next(filter(_INLINE_IMAGE.fullmatch, cells.values()), None),
            is_random=place.is_random,
            is_reopened=place.home < HEAD.low,
            **dict(findings.reasons.get(place.task_id, Reason())),
        )
        for place in places
        for cells in [shown.get(place.task_id, {})]
    ]


def preview(cells: dict[str, str], length: int = _PREVIEW_LENGTH) -> str:
    texts = (text for text in cells.values() if not text.startswith((ATTACHED, "data:")))
    whole = " | ".join(texts)
    return whole if len(whole) <= length else whole[: length - 1] + "…"
