"""Supply: the long job beside the rounds. Encode tasks, rank deep, and stock the reserve."""

import time
from dataclasses import replace

from label_ranker.features.cache import Share
from label_ranker.features.likeness import same_rows_note
from label_ranker.features.pipeline import Features
from label_ranker.options.entry import Stale
from label_ranker.ordering.learner_cache import LearnerCache, ProjectLearner, encode_project
from label_ranker.ordering.publishing.randoms import Picks
from label_ranker.ordering.publishing.readback import settle_claims
from label_ranker.ordering.publishing.reserve import (
    OPENING_SLOTS,
    needs_refill,
    plan_refill,
    plan_rewrite,
    plan_unreadable,
)
from label_ranker.ordering.publishing.writes import SlotWriter
from label_ranker.projects.disconnecting import finish_disconnecting
from label_ranker.runtime.service import Service
from label_ranker.store.tables import Phase, Project

# The first slice is short, as people wait for it. Later ones only bound how long a stop takes.
_FIRST_SLICE_SECONDS = 5.0
_SLICE_SECONDS = 15.0
_TASKS_A_SECOND_OF_SLICE = 6_000
_WARM_UP_PICKS = 200  # More than any round ranks.


def slice_seconds(project: Project) -> float:
    """Each slice starts by reading every task, which must stay a small part of it."""
    return max(_SLICE_SECONDS, project.task_total / _TASKS_A_SECOND_OF_SLICE)


def supply_is_due(service: Service, project: Project, learner: ProjectLearner | None) -> bool:
    return (
        learner is None
        or not learner.is_current(project)
        or project.retrain_synced > project.retrain_ranked
        or _reserve_is_low(service, project.id, service.settings.reserve)
        or service.store.slots(project.id).count("claimed") > 0
        or SlotWriter(service.label_studio, service.store, project.id).import_is_due()
    )


def _reserve_is_low(service: Service, project_id: int, size: int) -> bool:
    return needs_refill(
        open_tasks=service.store.tasks(project_id).count(only_open=True),
        with_slot=service.store.slots(project_id).count("open"),
        size=size,
    )


class SupplyJob:
    def __init__(self, service: Service, learners: LearnerCache, worker: int) -> None:
        self._service, self._store = service, service.store
        self._learners, self._worker = learners, worker
        self._failures: dict[int, dict[bytes, str]] = {}

    def __call__(self, project_id: int) -> bool:
        """Do one slice, and return whether tasks are left to encode."""
        project = self._store.projects.find(project_id)
        if project and project.phase == Phase.DISCONNECTING:
            finish_disconnecting(self._service, project_id)
            return False
        if project is None or project.pause_reason:
            return False
        slots = self._store.slots(project_id)
        learner = self._learners.get(project)
        more_to_encode = False
        if learner is None or not learner.is_current(project):
            learner, more_to_encode = self._prepare(project, learner)
        self._plan(project, learner)

        if settle_claims(self._service.label_studio, slots, project_id):
            self._wake(project)
        writer = SlotWriter(self._service.label_studio, self._store, project_id)
        # Encoding takes long enough for a fresh Label Studio to have reused the project's id.
        if writer.import_is_due() and self._is_still_there(project):
            writer.write_in_bulk()
            self._store.projects.change(project_id, published_at=time.time())
            self._wake(project)
        return more_to_encode

    def _prepare(
        self, project: Project, previous: ProjectLearner | None
    ) -> tuple[ProjectLearner, bool]:
        # New options that bear only on the order keep the features.
        if (same := self._learners.get(project, may_lack=Stale.ORDER)) and same.is_current(project):
            return self._take_up(
                project, same.features, same.likeness_note, is_complete=True
            ), False
        if previous is None or previous.should_retry(project):
            self._failures[project.id] = {}
        workers = self._service.shared.workers()
        cache = replace(
            self._store.cache(project.id),
            seconds=slice_seconds(project) if previous else _FIRST_SLICE_SECONDS,
            failures=self._failures[project.id],
            share=Share(workers.index(self._worker), len(workers)),
            prunes=True,
        )
        encoded = encode_project(self._service.pipeline, self._store, project, cache)
        more_to_encode = not encoded.is_complete
        self._store.projects.change(
            project.id,
            tasks_encoded=len(encoded.task_ids),
            features_note=_features_note(
                encoded.note, previous.likeness_note if previous else None
            ),
            is_encoding=more_to_encode,
        )
        is_complete = encoded.is_complete and not project.is_loading
        if previous and not is_complete and not previous.should_retry(project):
            # Preparing takes seconds, so while tasks pour in it waits until they have doubled.
            closed = self._store.tasks(project.id).closed_ids()
            had, has = (
                len(set(ids) - closed)
                for ids in (previous.features.task_ids.tolist(), encoded.task_ids)
            )
            if has <= 2 * had:
                return previous, more_to_encode
        features = encoded.features()
        likeness = encoded.why_alike() or same_rows_note(features.matrix)
        self._store.projects.change(
            project.id, features_note=_features_note(encoded.note, likeness)
        )
        del encoded  # It holds every text and vector.
        return self._take_up(project, features, likeness, is_complete=is_complete), more_to_encode

    def _take_up(
        self, project: Project, features: Features, likeness: str | None, *, is_complete: bool
    ) -> ProjectLearner:
        """Make the learner that rounds will use."""
        learner = ProjectLearner.of(
            project, features, is_complete=is_complete, likeness_note=likeness
        )
        learner.models.prepare()
        # The first ranking compares many tasks with every label; no live round should pay for it.
        informed = learner.knowing(self._store.snapshot(project))
        informed.rank(_WARM_UP_PICKS)
        self._learners.put(learner)
        # While tasks are being read again, what we have of them may be from another config.
        if not project.is_loading:
            plan_unreadable(self._store.slots(project.id), informed)
        self._wake(project)
        return learner

    def _plan(self, project: Project, learner: ProjectLearner) -> None:
        slots = self._store.slots(project.id)
        is_current = learner.is_current(project)
        if is_current and project.retrain_synced > project.retrain_ranked:
            now = self._store.projects.get(project.id)
            learner = learner.knowing(self._store.snapshot(project))
            self._prelabel(project, learner, plan_rewrite(slots, learner, now))
            by_admin = now.retrain_by_admin > project.retrain_ranked
            journal = self._store.journal(project.id)
            journal.note_ranked(
                project.retrain_synced, by_admin=by_admin, labels=len(learner.snapshot.answered)
            )
            self._store.projects.change(
                project.id,
                retrain_ranked=project.retrain_synced,
                retrained_at=time.time(),
                labels_at_retrain=now.labels_seen,
            )
            self._wake(project)
        # The reserve is dear to reorder, so most of it waits until all tasks can be compared.
        reserve = self._service.settings.reserve
        size = reserve if is_current else min(reserve, OPENING_SLOTS)
        if _reserve_is_low(self._service, project.id, size):
            before = slots.count("open")
            learner = learner.knowing(self._store.snapshot(project))
            self._prelabel(project, learner, plan_refill(slots, learner, size))
            if slots.count("open") > before:
                self._wake(project)

    def _prelabel(self, project: Project, learner: ProjectLearner, placed: Picks) -> None:
        if project.options.prelabel:
            self._store.prelabels(project.id).save_guesses(learner.prelabels(placed))

    def _is_still_there(self, project: Project) -> bool:
        return self._service.label_studio.project(project.id).created_at == project.created_at

    def _wake(self, project: Project) -> None:
        self._service.rounds.mark_due(project.id)


def _features_note(*notes: str | None) -> str | None:
    return " ".join(filter(None, notes)) or None
