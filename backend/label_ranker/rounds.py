"""A round: the short job that follows every change. Sync, rank the head, publish, check."""

import time
from datetime import datetime

from label_ranker import links
from label_ranker.connecting import adopt, known_project, was_edited
from label_ranker.label_studio import payloads
from label_ranker.label_studio.client import VERSION
from label_ranker.locks import if_free
from label_ranker.publishing.head import plan_head
from label_ranker.publishing.readback import read_back_all
from label_ranker.publishing.reserve import OPENING_ROWS
from label_ranker.publishing.writes import Writer, Written
from label_ranker.ranker import Rankers, Work
from label_ranker.service import Service
from label_ranker.serving import OURS, admins_choice, shows_our_rows
from label_ranker.store.tables import Phase, Project, Run
from label_ranker.supply import supply_is_due
from label_ranker.sync import sync

_RESERVE_SLICE_SECONDS = 2.0
_PEOPLE_AT_WORK_SECONDS = 5.0


class Rounds:
    """Runs rounds, remembering only what each project's head was last ranked from."""

    def __init__(self, service: Service, rankers: Rankers) -> None:
        self._service = service
        self._label_studio = service.label_studio
        self._store = service.store
        self._projects = service.store.projects
        self._rankers = rankers
        self._head_inputs: dict[int, tuple[int, float, int]] = {}

    def __call__(self, project_id: int) -> bool:
        """Run one round, and return whether work is left for another."""
        started_at = time.time()
        remote = self._label_studio.project(project_id)
        project = known_project(self._service, remote) or adopt(self._service, project_id)
        if project is None or project.phase == Phase.DISCONNECTING:
            return False
        if project.pause_reason or not project.audited_at or not remote.model_version:
            project = self._audit(project)
        if self._pause_if_asked(project, remote):
            return False

        more_to_read = sync(self._label_studio, self._store, project, remote)
        project = self._advance_retrains(project)
        work = self._rank_head(project)
        ranked_at = time.time()
        written = self._publish(project)
        if work:
            self._record(project, work, written, started_at, ranked_at)
        self._serve(project, remote)

        if time.time() - project.audited_at > self._service.settings.poll_seconds:
            self._audit(project)
        if supply_is_due(self._service, project, self._rankers.get(project)):
            self._service.supplies.revive(project_id)
        return more_to_read or written.is_cut_short

    def _audit(self, project: Project) -> Project:
        """Notice what Label Studio sends no webhook for: a changed backend, and deleted rows."""
        slots = self._store.slots(project.id)
        is_at_rest = not slots.count_claimed()
        ours = slots.count_predictions()
        models = self._label_studio.models(project.id)
        backend = links.our_backend(models)
        if backend is None:
            self._projects.change(project.id, backend_id=None)
        elif was_edited(backend, project):
            adopt(self._service, project.id)
        else:
            self._projects.change(project.id, backend_title=backend.title)
        if is_at_rest and models.prediction_counts.get(VERSION, 0) != ours:
            with if_free(self._service.supplies.lock(project.id)) as is_free:
                if not is_free:
                    return self._projects.get(project.id)
                read_back_all(self._label_studio, self._store, project.id)
            self._service.rounds.mark_due(project.id)
        self._projects.change(project.id, audited_at=time.time())
        return self._projects.get(project.id)

    def _pause_if_asked(self, project: Project, remote: payloads.Project) -> bool:
        reason = None
        if project.backend_id is None:
            reason = "our backend was removed under Settings > Model"
        elif project.phase == Phase.LIVE:
            reason = admins_choice(remote, project.backend_title)
        if shows_our_rows(remote):
            self._projects.change(project.id, prelabels_were_on=True)
        if reason != project.pause_reason:
            self._projects.change(project.id, pause_reason=reason)
        return reason is not None

    def _advance_retrains(self, before_sync: Project) -> Project:
        """Release requests made before this sync, and make the one that the policy asks for."""
        project = self._projects.get(before_sync.id)
        if project.is_loading:
            return project
        synced = before_sync.retrain_requested
        is_idle = project.retrain_ranked == project.retrain_requested
        if is_idle and project.options.retrain_is_due(
            new_labels=project.labels_seen - project.labels_at_retrain,
            last=datetime.fromtimestamp(project.retrained_at),
            now=datetime.now(),
        ):
            synced = self._projects.request_retrain(project.id)
        if synced == project.retrain_synced:
            return project
        self._projects.change(project.id, retrain_synced=synced)
        return self._projects.get(project.id)

    def _rank_head(self, project: Project) -> Work | None:
        """Plan the head if anything it depends on has changed, and return what it learnt from."""
        ranker = self._rankers.get(project)
        if ranker is None or not project.options.is_live or project.phase != Phase.LIVE:
            return None
        slots = self._store.slots(project.id)
        inputs = (project.work_version, ranker.built_at, slots.count_claimed())
        if self._head_inputs.get(project.id) == inputs:
            return None
        work = Work.read(self._store.tasks(project.id))
        plan_head(slots, ranker, work)
        self._head_inputs[project.id] = inputs
        return work

    def _publish(self, project: Project) -> Written:
        deadline = time.monotonic() + _RESERVE_SLICE_SECONDS

        def may_go_on(write_seconds: float) -> bool:
            if time.time() - project.changed_at < _PEOPLE_AT_WORK_SECONDS:
                # Our writes compete with annotators: leave them half of Label Studio's time.
                time.sleep(write_seconds)
                if project.options.is_live and self._service.rounds.is_due(project.id):
                    return False
            return time.monotonic() < deadline

        written = Writer(self._label_studio, self._store, project.id).write_singly(may_go_on)
        if written.count:
            self._projects.change(project.id, published_at=time.time())
        return written

    def _serve(self, project: Project, remote: payloads.Project) -> None:
        """Switch the project to our order once it is safe, and repair a blanked version."""
        slots = self._store.slots(project.id)
        if project.phase == Phase.CONNECTING:
            open_tasks = self._store.tasks(project.id).count(only_open=True)
            enough = min(OPENING_ROWS, self._service.settings.reserve, open_tasks)
            if slots.count_served() >= max(enough, 1):
                self._label_studio.change_project(project.id, **OURS.model_dump())
                self._projects.change(project.id, phase=Phase.LIVE, published_at=time.time())
        elif remote.model_version != VERSION and slots.count_predictions():
            self._label_studio.change_project(project.id, **OURS.model_dump(exclude={"sampling"}))
        if project.retrain_published < project.retrain_ranked and not slots.count_unpublished():
            self._projects.change(project.id, retrain_published=project.retrain_ranked)

    def _record(
        self, project: Project, work: Work, written: Written, started_at: float, ranked_at: float
    ) -> None:
        self._projects.record_run(
            Run(
                project_id=project.id,
                started_at=started_at,
                newest_answer=max((answer.id for answer in work.answers), default=0),
                ranked_at=ranked_at,
                first_write_at=written.first_at,
                writes=written.count,
            )
        )
