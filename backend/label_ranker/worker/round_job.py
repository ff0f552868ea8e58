"""The round: the short job that follows every change, and keeps the head of the order fresh."""

import time
from datetime import datetime
from typing import NamedTuple

from label_ranker.label_studio import payloads
from label_ranker.labelling.snapshot import LabelSnapshot
from label_ranker.options.values import retrain_is_due
from label_ranker.ordering.back_off import BackOff
from label_ranker.ordering.learner_cache import LearnerCache
from label_ranker.ordering.overlaps.writes import keep_overlaps
from label_ranker.ordering.publishing import reserve
from label_ranker.ordering.publishing.finished import clear_finished
from label_ranker.ordering.publishing.head import plan_head
from label_ranker.ordering.publishing.writes import SlotWriter, WriteSummary
from label_ranker.ordering.sync import sync
from label_ranker.projects.adopting import adopt
from label_ranker.projects.audit import audit, serve_our_order
from label_ranker.projects.pausing import hand_votes_back, pause_if_asked, take_votes_again
from label_ranker.runtime.service import Service
from label_ranker.store.states import Phase, Stage
from label_ranker.store.tables import Project, RoundRecord
from label_ranker.worker.review_job import review_is_due
from label_ranker.worker.supply_job import supply_is_due

# The times below were set by judgement, to keep a round near the time that one label takes.
_LEAST_WRITING_SECONDS = 0.8  # It keeps a deep retrain moving under a stream of live rounds.
_MOST_WRITING_SECONDS = 2.0  # After this, the rest of the reserve waits for the next round.
_MOST_SPREAD_SECONDS = 12.0  # The same while backing off, when most of the time is rests.
_BUSY_SECONDS = 5.0  # People count as at work for this long after a change.
_OPENING_SECONDS = 30  # The longest that reading new tasks waits for the first order.


class _HeadInputs(NamedTuple):
    """What a head was planned from."""

    pool: tuple[float, int]
    work_version: int
    labels_seen: int


class RoundJob:
    """Runs rounds, remembering only what each project's last plans were made from."""

    def __init__(self, service: Service, learners: LearnerCache, back_off: BackOff) -> None:
        self._service, self._learners, self._back_off = service, learners, back_off
        self._label_studio, self._store = service.label_studio, service.store
        self._running_since = time.time()
        self._head_inputs: dict[int, _HeadInputs] = {}
        self._vote_inputs: dict[int, tuple[object, ...]] = {}

    def __call__(self, project_id: int) -> bool:
        """Run one round, and return whether work is left for another."""
        started_at = time.time()
        if not (found := self._find_project(project_id)):
            return False
        project, remote = found
        if pause_if_asked(self._label_studio, self._store, project, remote):
            hand_votes_back(self._label_studio, self._store, project_id)
            return False
        if take_votes_again(self._service, project):
            return True

        more_to_read = self._read_changes(project, remote)
        project = self._advance_retrain(project)
        snapshot = self._rank_head(project)
        record = RoundRecord(project_id=project_id, started_at=started_at, ranked_at=time.time())
        self._note_ranking(project)
        written = self._publish(project)
        if snapshot:
            self._record(record, snapshot, written)
        more_to_vote = self._follow_votes(project, remote, snapshot)
        serve_our_order(self._service, project, remote)
        self._finish_retrain(project)
        is_busy = more_to_read or written.is_cut_short or more_to_vote
        more_to_tidy = self._tidy_up(project, remote, started_at, is_busy)
        self._wake_other_jobs(project)
        time.sleep(self._back_off.rest_after(record.ranked_at - started_at))
        return is_busy or more_to_tidy

    def _find_project(self, project_id: int) -> tuple[Project, payloads.Project] | None:
        """Give our record and Label Studio's, unless the project is not ours to rank."""
        known = self._store.projects.find(project_id)
        if known and known.phase == Phase.DISCONNECTING:
            self._service.supplies.revive(project_id)
            return None
        remote = self._label_studio.project(project_id)
        project = self._store.projects.find_same(remote) or adopt(self._service, project_id)
        if project is None:
            # Any record with this id is of a project in an earlier Label Studio.
            self._store.projects.forget(project_id)
        if project is None or project.phase == Phase.DISCONNECTING:
            return None
        # New tasks may have come with predictions, which their first slots must hold.
        has_new_tasks = remote.task_number > project.task_total
        is_unsure = project.pause_reason or not project.audited_at or not remote.model_version
        if has_new_tasks or is_unsure or self._may_be_restored(project):
            project = audit(self._service, project, remote, self._may_be_restored(project))
        return project, remote

    def _may_be_restored(self, project: Project) -> bool:
        """Whether it was last audited before this worker started, as one from a backup was."""
        return 0 < project.audited_at < self._running_since

    def _read_changes(self, project: Project, remote: payloads.Project) -> bool:
        """Sync, and return whether more is left to read."""
        # Reading on would slow Label Studio and the encoder while people wait for a first order.
        can_wait = (
            project.phase == Phase.CONNECTING
            and project.is_loading
            and time.time() - project.connected_at < _OPENING_SECONDS
            and self._store.tasks(project.id).count_rankable() >= reserve.OPENING_SLOTS
        )
        return not can_wait and sync(self._label_studio, self._store, project, remote)

    def _advance_retrain(self, before_sync: Project) -> Project:
        """Mark as synced the deep retrains asked for before this sync, or now by the policy."""
        project = self._store.projects.get(before_sync.id)
        if project.is_loading:
            return project
        retrain, synced = self._store.retrain(project.id), before_sync.retrain.requested
        # Back-to-back retrains are never published in full, and an admin may be waiting for theirs.
        is_idle = project.retrain.stage >= Stage.RANKED and not project.retrain.admin_is_waiting
        if is_idle and retrain_is_due(
            project.options.retrain,
            new_labels=project.labels_seen - project.labels_at_retrain,
            last=datetime.fromtimestamp(project.retrained_at),
            now=datetime.now(),
        ):
            synced = retrain.request(by_admin=False)
        if project.retrain.stage_of(synced) >= Stage.SYNCED:
            return project
        retrain.mark_synced(synced)
        return self._store.projects.get(project.id)

    def _rank_head(self, project: Project) -> LabelSnapshot | None:
        """Retrain and plan the head, and return the labels used. None if no new plan is due."""
        if project.phase != Phase.LIVE:
            return None
        slots, learner = self._store.slots(project.id), self._learners.get(project)
        reserve.plan_stopgap(slots, self._service.settings.reserve)
        if learner is None or not project.options.is_live:
            return None
        pool = learner.built_at, slots.count("claimed")
        inputs = _HeadInputs(pool, project.work_version, project.labels_seen)
        last = self._head_inputs.get(project.id)
        if inputs == last:
            return None
        learner = learner.knowing(self._store.snapshot(project))
        new_labels = inputs.labels_seen - last.labels_seen if last and last.pool == pool else None
        free = plan_head(slots, learner, new_labels, backs_off=self._back_off.is_backing_off)
        learner.save_prelabels(self._store, free)
        self._head_inputs[project.id] = inputs
        return learner.snapshot

    def _note_ranking(self, project: Project) -> None:
        """Save what the learner has to tell the admin, if that has changed."""
        if (learner := self._learners.get(project)) and learner.models.note != project.ranking_note:
            self._store.facts(project.id).note_ranking(learner.models.note)

    def _publish(self, project: Project) -> WriteSummary:
        """Write slots singly for as long as annotators and the next round can spare the time."""
        started, slots = time.monotonic(), self._store.slots(project.id)
        fewest = reserve.FEWEST_SLOTS
        is_running_dry = len(slots.served(fewest)) < fewest and slots.count("unsent")
        # With rests, the retrain that an admin waits for would take an hour.
        is_urgent = is_running_dry or project.retrain.admin_is_waiting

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
        return writer.write_singly(may_go_on)

    def _record(self, record: RoundRecord, snapshot: LabelSnapshot, written: WriteSummary) -> None:
        """Keep the timings of a round that ranked the head."""
        record.first_write_at, record.writes = written.first_at, written.count
        record.newest_answer = max((each.id for each in snapshot.annotations), default=0)
        self._store.projects.record_round(record)

    def _follow_votes(
        self, project: Project, remote: payloads.Project, snapshot: LabelSnapshot | None
    ) -> bool:
        """Reopen, close and move answered tasks, and return whether that leaves work to do."""
        store, maximum = self._store, remote.maximum_annotations
        reviewed = store.reviews(project.id).reviewed().labels_seen if project.voting_state else 0
        connection = project.connected_at, project.chosen_options, project.voting_state, maximum
        hour = time.time() // 3600  # People who stay away are waited for only so long.
        inputs = connection, project.work_version, reviewed, project.reserve_positions_used, hour
        is_done = inputs == self._vote_inputs.get(project.id) and not project.overlaps_to_write
        # Until all is read, our copy may be from before a change to the whole project.
        if is_done or project.is_loading:
            return False
        snapshot = snapshot or store.snapshot(project)
        slots = store.slots(project.id)
        has_moved = reserve.plan_answered(slots, snapshot, serves_them_first=maximum > 1)
        has_changed = keep_overlaps(self._label_studio, store, project, remote, snapshot)
        self._vote_inputs[project.id] = inputs
        return has_moved or has_changed

    def _finish_retrain(self, project: Project) -> None:
        """Count a ranked retrain as published once Label Studio has every slot."""
        slots = self._store.slots(project.id)
        if project.retrain.awaits_publishing and not slots.count("outdated"):
            self._store.retrain(project.id).mark_published(project.retrain.ranked)

    def _tidy_up(
        self, project: Project, remote: payloads.Project, started_at: float, is_busy: bool
    ) -> bool:
        """Audit now and then, clear finished tasks of their slots, and say if work is left."""
        audited = project
        if time.time() - project.audited_at > self._service.settings.poll_seconds:
            audited = audit(self._service, project, remote, self._may_be_restored(project))
        if audited.other_models != project.other_models:
            return True  # Their predictions must be read.
        # As seldom as the audit, and after all that bears on the order.
        if audited.audited_at < started_at or is_busy or self._back_off.is_backing_off:
            return False
        if more_to_clear := clear_finished(self._label_studio, self._store, audited):
            self._store.facts(project.id).note_audit(is_due_again=True)
        return more_to_clear

    def _wake_other_jobs(self, project: Project) -> None:
        """Start the supply job and the review job if they have work."""
        learner = self._learners.get(project)
        if supply_is_due(self._service, project, learner):
            self._service.supplies.revive(project.id)
        if review_is_due(self._store, project, learner):
            self._service.reviews.revive(project.id)
