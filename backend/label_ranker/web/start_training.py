"""Tells the Start Training button from "Start model training on annotation submission".

With that setting on, Label Studio sends the button's request for every saved annotation, too. The
two are alike, but an annotation's webhook follows its request. So each such webhook cancels one
waiting request, and a request that is still there after a few seconds came from the button.
"""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from datetime import timedelta
from functools import cached_property
from typing import Any

from label_ranker.runtime.service import Service

# The project's field that is above 0 while the setting is on.
SETTING = "min_annotations_to_start_training"
ANNOTATION_SAVED = ("ANNOTATION_CREATED", "ANNOTATION_UPDATED")
# Saving an annotation, with its request and its webhook, is taken to need less. Set by judgement.
SUBMIT_SECONDS = 5.0
# Changed tasks read to find a new annotation. Many, by judgement, as our own writes change tasks.
_MOST_TASKS_READ = 500


@dataclass
class _Heard:
    """What any of our web servers has heard of one project."""

    waiting: list[str] = field(default_factory=list)
    webhook_at: float = 0.0


class TrainingRequests:
    """The requests that wait to be told apart, which all of our web servers share."""

    def __init__(self, service: Service) -> None:
        self._service, self._shared = service, service.shared

    def add(self, project_id: int) -> str:
        """Note a request. Give the result to `was_the_button`, `SUBMIT_SECONDS` later."""
        ticket = secrets.token_hex(8)
        with self._heard(project_id) as heard:
            heard.waiting.append(ticket)
        return ticket

    def note_annotation(self, project_id: int) -> None:
        """Note an annotation's webhook, which cancels one waiting request."""
        with self._shared.explaining_errors():
            if self._storage.get(str(project_id), peek=True) is None:
                return  # Most projects never have the setting on.
        with self._heard(project_id) as heard:
            # The newest, so that the button's request can grow old while people go on labelling.
            del heard.waiting[-1:]
            heard.webhook_at = time.time()

    def was_the_button(self, project_id: int, ticket: str) -> bool:
        """Tell whether a person pressed the button for this request, and forget it."""
        with self._heard(project_id) as heard:
            if ticket not in heard.waiting:
                return False
            heard.waiting.remove(ticket)
        webhooks_arrive = time.time() - heard.webhook_at < 2 * SUBMIT_SECONDS
        return webhooks_arrive or not self._has_new_annotation(project_id)

    def _has_new_annotation(self, project_id: int) -> bool:
        """Ask if one was saved around the time of the request, though no webhook has said so."""
        label_studio = self._service.label_studio
        since = label_studio.now() - timedelta(seconds=2 * SUBMIT_SECONDS)
        tasks = label_studio.latest_tasks(project_id, since=since, limit=_MOST_TASKS_READ).tasks
        return any(each.updated_at > since for task in tasks for each in task.annotations)

    @contextmanager
    def _heard(self, project_id: int) -> Iterator[_Heard]:
        shared, key = self._shared, str(project_id)
        with shared.lock(f"training-{project_id}"), shared.explaining_errors():
            heard = _Heard(**self._storage.get(key, peek=True) or {})
            yield heard
            self._storage.put(key, asdict(heard))

    @cached_property
    def _storage(self) -> Any:
        return self._shared.open_queue("training")
