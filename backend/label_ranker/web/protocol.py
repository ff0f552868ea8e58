"""Label Studio's ML backend protocol, apart from any web framework. No reply waits for a job."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from label_ranker.errors import Problem, reported_once
from label_ranker.label_studio.payloads import VERSION
from label_ranker.labelling.config import read_config
from label_ranker.options.extra_params import read_extra_params
from label_ranker.runtime.service import Service
from label_ranker.store.projects import NotConnected
from label_ranker.web import start_training

START_TRAINING = "START_TRAINING"
_CHECK_SECONDS = 1.5  # The wait for a check: half of the 3 s that Label Studio gives /setup.


class MlBackend:
    """Answers Label Studio. A request only says which project to look at; it teaches nothing."""

    def __init__(self, service: Service) -> None:
        self._service = service
        # A webhook is sent inside an annotator's submit, so it must not wait even for the queue.
        self._background = ThreadPoolExecutor(max_workers=1)
        self._checks = ThreadPoolExecutor()
        self._requests = start_training.TrainingRequests(service)

    def setup(self, body: dict[str, Any]) -> dict[str, Any]:
        """Check the config and the extra params, when the backend is added or checked on."""
        project_id = project_id_of(body.get("project"))
        schema = body.get("schema")
        read_config(schema if isinstance(schema, str) else "")
        # The first check of a method's names loads scikit-learn. If it is late, the worker checks.
        with suppress(TimeoutError):
            checking = self._checks.submit(read_extra_params, body.get("extra_params"))
            checking.result(_CHECK_SECONDS)
        self._background.submit(self._service.rounds.revive, project_id)
        return {"model_version": VERSION}

    def predict(self, tasks: Any) -> list[list[Any]]:
        """Give no prediction: Label Studio would store each, as one more slot in the order."""
        if not isinstance(tasks, list):
            raise Problem("The request needs a list of tasks.")
        return [[]] * len(tasks)

    def fit(self, action: Any, data: dict[str, Any]) -> None:
        """Answer /webhook, fitting nothing: ask for a round, or on "Start Training" a retrain."""
        project = data.get("project")
        project_id = project_id_of(project)
        trains_on_submit = isinstance(project, dict) and project.get(start_training.SETTING)
        if action == START_TRAINING and trains_on_submit:
            # Not in the background: it must be noted before its webhook can reach another server.
            self._retrain_later_if_button(project_id, self._requests.add(project_id))
        elif action == START_TRAINING:
            self._retrain(project_id)
        else:
            self._background.submit(self._service.rounds.mark_due, project_id)
        if action in start_training.ANNOTATION_SAVED:
            self._background.submit(self._requests.note_annotation, project_id)

    def _retrain(self, project_id: int) -> None:
        try:
            self._service.request_retrain(project_id)
        except NotConnected:
            # Taking it on starts with a retrain.
            self._background.submit(self._service.rounds.mark_due, project_id)

    def _retrain_later_if_button(self, project_id: int, ticket: str) -> None:
        def decide() -> None:
            with reported_once():
                if self._requests.was_the_button(project_id, ticket):
                    self._retrain(project_id)

        timer = threading.Timer(start_training.SUBMIT_SECONDS, decide)
        timer.daemon = True
        timer.start()


def project_id_of(project: Any) -> int:
    """Read the id of a project, which Label Studio gives as {"id": 7} or as "7.1798879273"."""
    text = str(project.get("id") if isinstance(project, dict) else project).partition(".")[0]
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise Problem("The request names no project.")
    return int(text)
