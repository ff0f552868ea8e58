"""Shows the admin what annotators see of a task: its texts and its images."""

from typing import TYPE_CHECKING

from pydantic import BaseModel

from label_ranker.errors import Problem
from label_ranker.features.cache import Cache
from label_ranker.labelling.config import LabellingConfig
from label_ranker.labelling.data_kinds import IMAGE, VECTOR
from label_ranker.labelling.read_task import ATTACHED, ReadTask
from label_ranker.media.failures import Unreadable
from label_ranker.store import Store

if TYPE_CHECKING:
    from label_ranker.features.task_files import Fetch


class TaskView(BaseModel):
    """A task's texts, by field or table cell, and how many images `task_image` can give of it."""

    texts: dict[str, str]
    images: int


def task_views(
    tasks: list[ReadTask], config: LabellingConfig, cache: Cache, fetch_files: Fetch
) -> dict[int, TaskView]:
    """Give each task's view by its id. A text that cannot be fetched shows as its address."""
    shown = {task.id: task.shown for task in tasks}
    if any(field.is_url for field in config.fields):
        # Imported here, as it loads scikit-learn and most projects hold their texts.
        from label_ranker.features.task_files import TaskFiles

        attached = {name: content for task in tasks for name, content in task.attachments.items()}
        copies = {task_id: dict(cells) for task_id, cells in shown.items()}
        files = TaskFiles(copies, cache, fetch_files, lambda _: attached)
        files.fetch_texts(config)
        shown |= files.tasks
    return {task_id: task_view(config, cells) for task_id, cells in shown.items()}


def task_view(config: LabellingConfig, cells: dict[str, str]) -> TaskView:
    """Give the view of one task's cells, without fetching anything."""
    no_texts = {f.name for f in config.fields if f.kind.file_encoder or f.kind == VECTOR}
    return TaskView(
        texts={name: text for name, text in cells.items() if name not in no_texts},
        images=len(_image_addresses(config, cells)),
    )


def task_image(
    store: Store, fetch_files: Fetch, project_id: int, task_id: int, number: int
) -> bytes:
    """Give one of a task's images as a PNG of our own making, which can hold no script."""
    # Imported here, as the web server should start without Pillow and NumPy.
    from label_ranker.features.images.decoding import as_preview

    tasks = store.tasks(project_id)
    cells = tasks.shown_values([task_id]).get(task_id, {})
    addresses = _image_addresses(store.projects.get(project_id).config, cells)
    if number >= len(addresses):
        raise Problem(f"Task {task_id} has no image {number}.")
    address = addresses[number]
    if address.startswith(ATTACHED):
        address = tasks.attachments([address]).get(address, b"").decode()
    [file] = fetch_files([(task_id, address)])
    preview = as_preview(file) if isinstance(file, bytes) else file
    if isinstance(preview, Unreadable):
        raise Problem(f"The image of task {task_id} cannot be shown: {preview}.")
    return preview


def _image_addresses(config: LabellingConfig, cells: dict[str, str]) -> list[str]:
    images = (field.name for field in config.fields if field.kind == IMAGE)
    return [address for name in images for address in cells.get(name, "").splitlines()]
