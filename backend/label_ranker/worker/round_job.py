"""A round: the short job that follows every change. Sync, rank the head, publish, check."""

import time
from datetime import datetime
from typing import Any, NamedTuple

from label_ranker.label_studio import payloads
from label_ranker.labelling.snapshot import LabelSnapshot
from label_ranker.options.values import retrain_is_due
from label_ranker.ordering.back_off import BackOff
from label_ranker.ordering.learner_cache import LearnerCache
from label_ranker.ordering.overlaps.writes import keep_overlaps
from label_ranker.ordering.publishing.answered import plan_answered
from label_ranker.ordering.publishing.finished import clear_finished
from label_ranker.ordering.publishing.head import plan_head
from label_ranker.ordering.publishing.reserve import FEWEST_SLOTS, OPENING_SLOTS, plan_stopgap
from label_ranker.ordering.publishing.writes import SlotWriter, WriteSummary
from label_ranker.ordering.sync import sync
from label_ranker.projects.adopting import adopt
from label_ranker.projects.audit import audit, serve_our_order
from label_ranker.projects.connecting import known_project
from label_ranker.projects.pausing import hand_votes_back, pause_if_asked, take_votes_again
from label_ranker.runtime.service import Service
from label_ranker.store.tables import Phase, Project, RoundRecord
from label_ranker.worker.review_job import review_is_due
from label_ranker.worker.supply_job import supply_is_due

# A round's time for writes. The least keeps a deep retrain moving under a stream of live rounds.
_LEAST_WRITING_SECONDS = 0.8
_MOST_WRITING_SECONDS = 2.0
_MOST_SPREAD_SECONDS = 12.0
# People count as at work for this long after a change.
_BUSY_SECONDS = 5.0
_OPENING_SECONDS = 30


class _HeadInputs(NamedTuple):
    pool: tuple[float, int]
    work_version: int
    labels_seen: int


class _AnswerInputs(NamedTuple):
    connection: tuple[float, dict[str, Any], dict[str, Any] | None]
    work_version: int
    opinions: int
    reserve_places: int
    maximum_annotations: int
    hour: int  # People who stay away are waited for only so long.


class RoundJob:
    """Runs rounds, remembering only what each project's last plans were made from."""

    def __init__(self, service: Service, learners: LearnerCache, back_off: BackOff) -> None:
        self._service = service
        self._label_studio = service.label_studio
        self._store = service.store
        self._projects = service.store.projects
        self._learners, self._back_off = learners, back_off
        self._head_inputs: dict[int, _HeadInputs] = {}
        self._answer_inputs: dict[int, _AnswerInputs] = {}

    def __call__(self, project_id: int) -> bool:
        """Run one round, and return whether work is left for another."""
        known = self._projects.find(project_id)
        if known and known.phase == Phase.DISCONNECTING:
            self._service.supplies.revive(project_id)
            return False
        started_at = time.time()
        remote = self._label_studio.project(project_id)
        project = known_project(self._service, remote) or adopt(self._service, project_id)
        if project is None:
            # Any record with this id is of a project in an earlier Label Studio.
            self._projects.forget(project_id)
            return False
        if project.phase == Phase.DISCONNECTING:
            return False
        # New tasks may have come with predictions, which their first rows must hold.
        has_new_tasks = remote.task_number > project.task_total
        is_unsure = project.pause_reason or not project.audited_at or not remote.model_version
        if has_new_tasks or is_unsure:
            project = audit(self._service, project, remote)
        if pause_if_asked(self._service, project, remote):
            hand_votes_back(self._service, project_id)
            return False
        if take_votes_again(self._service, project):
            return True

        more_to_read = self._sync(project, remote)
        project = self._advance_retrains(project)
        slots = self._store.slots(project_id)
        if project.phase == Phase.LIVE:
            plan_stopgap(slots, self._service.settings.reserve)
        snapshot = self._rank_head(project)
        ranked_at = time.time()
        if (learner := self._learners.get(project)) and learner.models.note != project.ranking_note:
            self._projects.change(project_id, ranking_note=learner.models.note)
        written = self._publish(project)
        if snapshot:
            self._record(project, snapshot, written, started_at, ranked_at)

        more_to_write = self._follow_answers(project, remote, snapshot) or written.is_cut_short
        serve_our_order(self._service, project, remote)
        if project.retrain_published < project.retrain_ranked and not slots.count("outdated"):
            self._store.journal(project_id).note_published(project.retrain_ranked)
            self._projects.change(project_id, retrain_published=project.retrain_ranked)
        audited = project
        if time.time() - project.audited_at > self._service.settings.poll_seconds:
            audited = audit(self._service, project, remote)
            more_to_read |= audited.other_models != project.other_models
        # As seldom as the audit, and after all that bears on the order.
        if audited.audited_at >= started_at and not (more_to_read or more_to_write):
            more_to_write = self._clear_finished(audited)
        if supply_is_due(self._service, project, self._learners.get(project)):
            self._service.supplies.revive(project_id)
        if review_is_due(self._service, project, self._learners.get(project)):
            self._service.reviews.revive(project_id)
        time.sleep(self._back_off.rest_after(ranked_at - started_at))
        return more_to_read or more_to_write

    def _sync(self, project: Project, remote: payloads.Project) -> bool:
        # Reading on would slow Label Studio and the encoder while people wait for a first order.
        can_wait = (
            project.phase == Phase.CONNECTING
            and project.is_loading
            and time.time() - project.connected_at < _OPENING_SECONDS
            and self._store.tasks(project.id).count_rankable() >= OPENING_SLOTS
        )
        return not can_wait and sync(self._service, project, remote)

    def _advance_retrains(self, before_sync: Project) -> Project:
        """Release requests made before this sync, and make the one that the policy asks for."""
        project = self._projects.get(before_sync.id)
        if project.is_loading:
            return project
        synced = before_sync.retrain_requested
        # Back-to-back retrains are never published in full, and an admin may be waiting for theirs.
        is_idle = (
            project.retrain_ranked == project.retrain_requested
            and project.retrain_published >= project.retrain_by_admin
        )
        if is_idle and retrain_is_due(
            project.options.retrain,
            new_labels=project.labels_seen - project.labels_at_retrain,
            last=datetime.fromtimestamp(project.retrained_at),
            now=datetime.now(),
        ):
            synced = self._projects.request_retrain(project.id, by_admin=False)
        if synced == project.retrain_synced:
            return project
        self._projects.change(project.id, retrain_synced=synced)
        return self._projects.get(project.id)

    def _rank_head(self, project: Project) -> LabelSnapshot | None:
        """Plan the head if anything it depends on has changed, and return what it learnt from."""
        learner = self._learners.get(project)
        if learner is None or not project.options.is_live or project.phase != Phase.LIVE:
            return None
        slots = self._store.slots(project.id)
        inputs = _HeadInputs(
            (learner.built_at, slots.count("claimed")), project.work_version, project.labels_seen
        )
        last = self._head_inputs.get(project.id)
        if inputs == last:
            return None
        learner = learner.knowing(self._store.snapshot(project))
        new_labels = (
            inputs.labels_seen - last.labels_seen if last and last.pool == inputs.pool else None
        )
        free = plan_head(slots, learner, new_labels, is_thrifty=self._back_off.is_backing_off)
        if project.options.prelabel:
            self._store.prelabels(project.id).save_guesses(learner.prelabels(free))
        self._head_inputs[project.id] = inputs
        return learner.snapshot

    def _follow_answers(
        self, project: Project, remote: payloads.Project, snapshot: LabelSnapshot | None
    ) -> bool:
        """Reopen, close and place answered tasks, and return whether that leaves work to do."""
        inputs = _AnswerInputs(
            (project.connected_at, project.chosen_options, project.voting_state),
            project.work_version,
            self._store.reviews(project.id).reviewed().labels_seen if project.voting_state else 0,
            project.reserve_positions_used,
            remote.maximum_annotations,
            int(time.time() // 3600),
        )
        is_done = inputs == self._answer_inputs.get(project.id) and not project.overlaps_to_write
        # Until all is read, our copy may be from before a change to the whole project.
        if is_done or project.is_loading:
            return False
        snapshot, slots = snapshot or self._store.snapshot(project), self._store.slots(project.id)
        has_moved = plan_answered(slots, snapshot, serves_them_first=remote.maximum_annotations > 1)
        has_changed = keep_overlaps(self._service, project, remote, snapshot)
        self._answer_inputs[project.id] = inputs
        return has_moved or has_changed

    def _clear_finished(self, project: Project) -> bool:
        """Remove some rows from finished tasks, and return whether to go on with that at once."""
        if self._back_off.is_backing_off or not clear_finished(self._service, project):
            return False
        self._projects.change(project.id, audited_at=0.0)
        return True

    def _publish(self, project: Project) -> WriteSummary:
        started, slots = time.monotonic(), self._store.slots(project.id)
        is_running_dry = len(slots.served(FEWEST_SLOTS)) < FEWEST_SLOTS and slots.count("unsent")
        # With rests, the retrain that an admin waits for would take an hour.
        is_urgent = is_running_dry or project.retrain_published < project.retrain_by_admin

        def may_go_on(write_seconds: float, is_in_head: bool) -> bool:
            spent = time.monotonic() - started
            if not is_urgent and (rest := self._back_off.rest_after(write_seconds)):
                # Spread out, as a run of writes would double the wait of everyone who meets it.
                time.sleep(rest)
                return spent < _MOST_SPREAD_SECONDS
            if is_in_head:
                return True
            if spent > _LEAST_WRITING_SECONDS and time.time() - project.changed_at < _BUSY_SECONDS:
                if project.options.is_live and self._service.rounds.is_due(project.id):
                    return False
                # Our writes compete with annotators: leave them half of Label Studio's time.
                time.sleep(write_seconds)
            return spent < _MOST_WRITING_SECONDS

        writer = SlotWriter(self._label_studio, self._store, project.id, self._back_off.note_write)
        written = writer.write_singly(may_go_on)
        if written.count:
            self._projects.change(project.id, published_at=time.time())
        return written

    def _record(
        self,
        project: Project,
        snapshot: LabelSnapshot,
        written: WriteSummary,
        started_at: float,
        ranked_at: float,
    ) -> None:
        self._projects.record_round(
            RoundRecord(
                project_id=project.id,
                started_at=started_at,
                newest_answer=max((answer.id for answer in snapshot.annotations), default=0),
                ranked_at=ranked_at,
                first_write_at=written.first_at,
                writes=written.count,
            )
        )
