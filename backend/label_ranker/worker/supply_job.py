"""The supply job: the long job beside the rounds. It encodes tasks and stocks the reserve."""

from dataclasses import replace

from label_ranker.features.cache import Share
from label_ranker.features.likeness import same_rows_note
from label_ranker.features.pipeline import Encoded, Features
from label_ranker.options.table import Stale
from label_ranker.ordering.learner_cache import LearnerCache, ProjectLearner, encode_project
from label_ranker.ordering.publishing import reserve
from label_ranker.ordering.publishing.readback import settle_claims
from label_ranker.ordering.publishing.writes import SlotWriter
from label_ranker.projects.disconnecting import finish_disconnecting
from label_ranker.runtime.service import Service
from label_ranker.store import Store
from label_ranker.store.states import Phase
from label_ranker.store.tables import Project

# Encoding goes in slices. These four were set by judgement.
_FIRST_SLICE_SECONDS = 5.0  # Short, as people wait for it.
_SLICE_SECONDS = 15.0  # This only bounds how long a stop takes.
_TASKS_A_SECOND_OF_SLICE = 6_000  # Each slice first reads every task, which must stay a small part.
_WARM_UP_PICKS = 200  # More than any round ranks.


def slice_seconds(project: Project) -> float:
    """Tell how long one slice of encoding may take in a project of this size."""
    return max(_SLICE_SECONDS, project.task_total / _TASKS_A_SECOND_OF_SLICE)


def supply_is_due(service: Service, project: Project, learner: ProjectLearner | None) -> bool:
    """Tell whether any step of the supply job has work."""
    return (
        learner is None
        or not learner.is_current(project)
        or project.retrain.awaits_ranking
        or _reserve_is_low(service.store, project.id, service.settings.reserve)
        or service.store.slots(project.id).count("claimed") > 0
        or SlotWriter(service.label_studio, service.store, project.id).import_is_due()
    )


def _reserve_is_low(store: Store, project_id: int, size: int) -> bool:
    open_tasks = store.tasks(project_id).count(only_open=True)
    with_slot = store.slots(project_id).count("open")
    return reserve.needs_refill(open_tasks=open_tasks, with_slot=with_slot, size=size)


class SupplyJob:
    """Does whatever takes seconds, so that rounds never wait for it."""

    def __init__(self, service: Service, learners: LearnerCache, worker: int) -> None:
        self._service, self._store = service, service.store
        self._learners, self._worker = learners, worker
        self._pipeline = service.pipeline  # Now, or threads would each make one.
        self._wake_round = service.rounds.mark_due
        self._failures: dict[int, dict[bytes, str]] = {}

    def __call__(self, project_id: int) -> bool:
        """Do one slice, and return whether tasks are left to encode."""
        project = self._store.projects.find(project_id)
        if project and project.phase == Phase.DISCONNECTING:
            finish_disconnecting(self._service, project_id)
            return False
        if project is None or project.pause_reason:
            return False
        learner, more_to_encode = self._update_learner(project)
        self._rank_retrain(project, learner)
        self._refill_reserve(project, learner)
        self._import_slots(project)
        return more_to_encode

    def _update_learner(self, project: Project) -> tuple[ProjectLearner, bool]:
        """Give the best learner to be had after one slice, and whether tasks are left to encode."""
        previous = self._learners.get(project)
        if previous and previous.is_current(project):
            return previous, False
        # New options that bear only on the order keep the features.
        if (same := self._learners.get(project, may_lack=Stale.ORDER)) and same.is_current(project):
            return self._build(project, same.features, same.likeness_note, is_complete=True), False
        encoded = self._encode_slice(project, previous)
        more_to_encode = not encoded.is_complete
        self._note_encoding(project, encoded, previous.likeness_note if previous else None)
        is_complete = encoded.is_complete and not project.is_loading
        if previous and not is_complete and not previous.should_retry(project):
            # Building takes seconds, so while tasks pour in it waits until they have doubled.
            closed = self._store.tasks(project.id).closed_ids()
            had = len(set(previous.features.task_ids.tolist()) - closed)
            if len(set(encoded.task_ids) - closed) <= 2 * had:
                return previous, more_to_encode
        features = encoded.features()
        likeness = encoded.why_alike() or same_rows_note(features.matrix)
        self._note_encoding(project, encoded, likeness)
        del encoded  # It holds every text and vector.
        return self._build(project, features, likeness, is_complete=is_complete), more_to_encode

    def _encode_slice(self, project: Project, previous: ProjectLearner | None) -> Encoded:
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
        return encode_project(self._pipeline, self._store, project, cache)

    def _note_encoding(self, project: Project, encoded: Encoded, likeness: str | None) -> None:
        note = " ".join(filter(None, (encoded.note, likeness))) or None
        facts = self._store.facts(project.id)
        facts.note_encoding(len(encoded.task_ids), note, is_complete=encoded.is_complete)

    def _build(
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
            reserve.plan_unreadable(self._store.slots(project.id), informed)
        self._wake_round(project.id)
        return learner

    def _rank_retrain(self, project: Project, learner: ProjectLearner) -> None:
        """Rank a deep retrain that is waiting, once every task can be compared."""
        if learner.is_current(project) and project.retrain.awaits_ranking:
            now = self._store.projects.get(project.id)
            learner = learner.knowing(self._store.snapshot(project))
            picks = reserve.plan_rewrite(self._store.slots(project.id), learner, now)
            learner.save_prelabels(self._store, picks)
            labels = len(learner.snapshot.answered)
            self._store.retrain(project.id).mark_ranked(project.retrain.synced, now, labels)
            self._wake_round(project.id)

    def _refill_reserve(self, project: Project, learner: ProjectLearner) -> None:
        """Give more tasks a slot if the reserve is low."""
        slots, size = self._store.slots(project.id), self._service.settings.reserve
        # The reserve is dear to reorder, so most of it waits until all tasks can be compared.
        size = size if learner.is_current(project) else min(size, reserve.OPENING_SLOTS)
        if _reserve_is_low(self._store, project.id, size):
            before = slots.count("open")
            learner = learner.knowing(self._store.snapshot(project))
            learner.save_prelabels(self._store, reserve.plan_refill(slots, learner, size))
            if slots.count("open") > before:
                self._wake_round(project.id)

    def _import_slots(self, project: Project) -> None:
        """Find out what became of earlier writes, and send new slots in bulk if there are many."""
        label_studio = self._service.label_studio
        if settle_claims(label_studio, self._store.slots(project.id), project.id):
            self._wake_round(project.id)
        writer = SlotWriter(label_studio, self._store, project.id)
        if not writer.import_is_due():
            return
        # Encoding takes long enough for a fresh Label Studio to have reused the project's id.
        if label_studio.project(project.id).created_at == project.created_at:
            writer.write_in_bulk()
            self._store.facts(project.id).note_written()
            self._wake_round(project.id)
