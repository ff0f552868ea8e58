"""Lets a worker encode tasks for the projects of other workers."""

import time
from dataclasses import replace

from label_ranker.features.cache import Share
from label_ranker.ordering.learner_cache import encode_project
from label_ranker.runtime.job_queue import worker_for
from label_ranker.runtime.service import Service
from label_ranker.store.tables import Project
from label_ranker.worker.supply_job import slice_seconds


class SharedEncoder:
    """Encodes this worker's share of the tasks of large projects that are not its own."""

    def __init__(self, service: Service, worker: int) -> None:
        self._service, self._worker = service, worker
        self._finished: dict[int, tuple[float, int]] = {}
        self._failures: dict[int, dict[bytes, str]] = {}

    def encode_for_others(self) -> None:
        """Spend a few seconds encoding tasks for each project whose worker has fallen behind."""
        workers = self._service.shared.workers()
        for project in self._service.store.projects.all():
            is_left = project.is_encoding and not (project.pause_reason or project.removal)
            if is_left and worker_for(project.id, workers) != self._worker:
                self._encode_slice(project, Share(workers.index(self._worker), len(workers)))
            else:
                self._failures.pop(project.id, None)

    def _encode_slice(self, project: Project, share: Share) -> None:
        state, store = (project.connected_at, project.data_version), self._service.store
        if self._finished.get(project.id) == state:
            return
        started, failures = time.monotonic(), self._failures.setdefault(project.id, {})
        seconds = slice_seconds(project)
        cache = replace(store.cache(project.id), seconds=seconds, failures=failures, share=share)
        if encode_project(self._service.pipeline, store, project, cache).is_complete:
            self._finished[project.id] = state
        if cache.added:
            spent = time.monotonic() - started
            store.journal(project.id).count_job("help", spent, has_failed=False)
