"""Every way in which a project's record changes.

Jobs run side by side, so each change is one UPDATE of only the columns that it is about.
"""

import time
from functools import partial
from typing import Any, NamedTuple

from sqlalchemy import Engine, case

from label_ranker.label_studio import payloads
from label_ranker.options.extra_params import Voting
from label_ranker.options.table import Options
from label_ranker.store.journal import Journal
from label_ranker.store.projects import Projects
from label_ranker.store.states import JobName, PauseReason, Phase
from label_ranker.store.tables import Project


class Terms(NamedTuple):
    """What connecting settles. `Project` describes the fields."""

    remote: payloads.Project
    backend: payloads.Backend
    backend_url: str
    options: Options
    original: payloads.ServingSettings
    voting: Voting | None
    overlaps_to_write: int
    reviewer_ids: dict[str, int]
    copied_version: str | None
    other_models: dict[str, str]
    webhook_note: str | None

    def _columns(self) -> dict[str, Any]:
        return {
            "title": self.remote.title,
            "backend_id": self.backend.id,
            "backend_title": self.backend.title,
            "chosen_options": self.options.model_dump(),
            "original_settings": self.original.model_dump(),
            "voting_state": self.voting and self.voting.model_dump(),
        } | {name: value for name, value in self._asdict().items() if name in Project.__table__.c}


class _Changes:
    """Changes some of the columns of one project."""

    def __init__(self, engine: Engine, project_id: int) -> None:
        self._projects, self._journal = Projects(engine), Journal(engine, project_id)
        self._id, self._set = project_id, partial(self._projects.change, project_id)


class Connection(_Changes):
    """The transitions of a connection: connecting, live, disconnecting, and paused in between."""

    def begin(self, terms: Terms) -> None:
        """Start connecting a new project. Any record with its id is of an earlier one, and goes."""
        self._projects.forget(self._id)
        fixed = {"created_at": terms.remote.created_at, "label_config": terms.remote.label_config}
        self._projects.add(id=self._id, connected_at=time.time(), **fixed, **terms._columns())

    def renew(self, terms: Terms, *, resume_as: Phase | None, reload: bool) -> None:
        """Connect a known project anew. Without `resume_as` it stays paused.

        The labelling config is left as it was, since that is how the next sync notices a change.
        """
        columns = terms._columns() | ({"is_loading": True} if reload else {})
        if resume_as:
            columns |= {"phase": resume_as, "pause_reason": None}
            columns |= {"is_paused_by_admin": False, "awaits_consent": False}
        columns |= dict.fromkeys(["round_error", "supply_error", "review_error", "refused_options"])
        # A new work version makes the review follow the new options.
        self._set(removal=None, work_version=Project.work_version + 1, audited_at=0.0, **columns)

    def note_adopted(self, *, by_admin: bool, for_consent: bool, refusal: str | None) -> None:
        """Note what keeps a project paused that was taken on under Settings > Model."""
        self._set(is_paused_by_admin=by_admin, awaits_consent=for_consent, refused_options=refusal)

    def go_live(self) -> None:
        """Note that Label Studio now serves our order."""
        self._set(phase=Phase.LIVE, published_at=time.time())

    def request_pause(self) -> None:
        """Note an admin's wish for a pause, which only `renew` takes back."""
        self._set(is_paused_by_admin=True, supply_error=None, review_error=None)

    def pause(self, reason: PauseReason, setting: str = "") -> None:
        """Pause the project. Some reasons quote the value of a `setting`."""
        self._set(pause_reason=reason.value.format(setting))

    def resume(self) -> None:
        """End a pause whose reason has passed."""
        self._set(pause_reason=None)

    def disconnect(self, done: int = 0, total: int = 0) -> None:
        """Start disconnecting, or note how far that is. It ends with `Projects.forget`."""
        removal = {"done": done, "total": total}
        self._set(phase=Phase.DISCONNECTING, removal=removal, supply_error=None)

    def request_purge(self, is_wanted: bool) -> None:
        """Note whether a disconnect should delete the slots at once, and park none."""
        self._set(is_purging=is_wanted)


class Retrain(_Changes):
    """The transitions of a deep retrain: requested, synced, ranked, published."""

    def request(self, *, by_admin: bool) -> int:
        """Ask for a deep retrain, and return its number."""
        number = Project.retrain_requested + 1
        self._set(retrain_requested=number, **({"retrain_by_admin": number} if by_admin else {}))
        return self._projects.get(self._id).retrain_requested

    def mark_synced(self, number: int) -> None:
        """Note that all labels from before this request have been read."""
        self._set(retrain_synced=number)

    def mark_ranked(self, number: int, before: Project, labels: int) -> None:
        """Note that its order is in the slots. `before` is the project when ranking began."""
        by_admin = before.retrain_by_admin > before.retrain_ranked
        self._journal.note_ranked(number, by_admin=by_admin, labels=labels)
        seen = before.labels_seen
        self._set(retrain_ranked=number, retrained_at=time.time(), labels_at_retrain=seen)

    def mark_published(self, number: int) -> None:
        """Note that Label Studio has all of its order."""
        self._journal.note_published(number)
        self._set(retrain_published=number)


class Facts(_Changes):
    """Saves what jobs learn about a project, apart from its states."""

    def note_sync(self, seen: payloads.Project, cursor: dict[str, Any], is_loading: bool) -> None:
        """Save how far the tasks are read, and the project as Label Studio had it then."""
        total = seen.task_number
        most = case((Project.most_tasks < total, total), else_=Project.most_tasks)
        named = seen.model_dump(include={"title", "label_config"})
        self._set(cursor=cursor, is_loading=is_loading, task_total=total, most_tasks=most, **named)

    def note_backend(self, backend: payloads.Backend | None) -> None:
        """Save our backend's title, or that someone has removed the backend."""
        self._set(**{"backend_title": backend.title} if backend else {"backend_id": None})

    def note_other_models(self, states: dict[str, str]) -> None:
        """Save how the predictions of other model versions stand."""
        self._set(other_models=states)

    def note_original(self, settings: payloads.ServingSettings) -> None:
        """Save the settings that the project would have without us."""
        self._set(original_settings=settings.model_dump())

    def note_prelabels_on(self) -> None:
        """Remember that forms have started from our slots."""
        self._set(prelabels_were_on=True)

    def note_audit(self, *, is_due_again: bool = False) -> None:
        """Save the time of an audit, or have the next round make another."""
        self._set(audited_at=0.0 if is_due_again else time.time())

    def note_encoding(self, tasks: int, note: str | None, *, is_complete: bool) -> None:
        """Save how many tasks are encoded, and what an admin should know of their features."""
        self._set(tasks_encoded=tasks, features_note=note, is_encoding=not is_complete)

    def note_ranking(self, note: str | None) -> None:
        """Save what an admin should know of how tasks are ranked."""
        self._set(ranking_note=note)

    def note_written(self) -> None:
        """Save the time of a write to the order."""
        self._set(published_at=time.time())

    def note_voting(self, voting: Voting) -> None:
        """Save how we set the number of votes. Once that is handed back, no overlap is due."""
        done = {"overlaps_to_write": 0, "voting_note": None} if voting.is_handed_back else {}
        self._set(voting_state=voting.model_dump(), **done)

    def note_overlaps(self, to_write: int, note: str | None) -> None:
        """Save how many overlaps are left to write, or why none is written."""
        self._set(overlaps_to_write=to_write, voting_note=note)

    def note_outcome(self, job: JobName, error: str | None) -> None:
        """Save why a job failed, or with None that it succeeded."""
        self._set(**{f"{job}_error": error} | ({} if error is None else {"failed_at": time.time()}))
