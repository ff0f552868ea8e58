"""Takes a project on, whether asked by `connect` or by Label Studio's Settings > Model."""

import time
from dataclasses import dataclass
from typing import Any

from label_ranker.errors import Problem, Unfit
from label_ranker.label_studio import payloads
from label_ranker.label_studio.order_settings import (
    ranked_settings,
    settings_to_restore,
    version_is_ours,
)
from label_ranker.label_studio.payloads import Backend, Models, ServingSettings
from label_ranker.options.checks import parse_options
from label_ranker.options.entry import Stale
from label_ranker.options.extra_params import ExtraParams, read_extra_params
from label_ranker.options.table import Options
from label_ranker.options.voting_state import Voting
from label_ranker.ordering.overlaps.maximum import hand_back, plan_voting, take_over
from label_ranker.projects import registration
from label_ranker.projects.prelabels import live_backend, stored_version
from label_ranker.runtime.service import Service
from label_ranker.store.tables import Phase, Project


@dataclass(frozen=True)
class ConnectionPlan:
    """What connecting would do. Making one changes nothing."""

    remote: payloads.Project
    known: Project | None
    backend: Backend | None
    options: Options
    original: ServingSettings
    voting_before: Voting | None
    models: Models
    stays_paused: bool = False  # Then only the options are saved, for when it is resumed.

    @property
    def copied_version(self) -> str | None:
        return stored_version(self.original, self.models)

    @property
    def shows_prelabels(self) -> bool:
        return self.options.prelabel or self.copied_version is not None

    @property
    def ends_prelabels_of(self) -> str | None:
        """The live backend whose pre-labels annotators see until we connect."""
        return live_backend(self.remote.serving, self.models)


def known_project(service: Service, remote: payloads.Project) -> Project | None:
    """Our record of this project, and not of an earlier one with the same id."""
    project = service.store.projects.find(remote.id)
    return project if project and project.created_at == remote.created_at else None


def default_backend_url(service: Service) -> str:
    """Where Label Studio is told to find us, unless a command says otherwise."""
    return service.settings.backend_url or service.shared.serving_address()


def plan_connection(
    service: Service, project_id: int, changed_options: dict[str, Any]
) -> ConnectionPlan:
    remote = service.label_studio.project(project_id)
    known = known_project(service, remote)
    models = service.label_studio.models(project_id)
    backend = registration.our_backend(models)
    kept = read_extra_params(backend and backend.extra_params)
    saved = known.original if known else kept.original
    title = backend.title if backend else ""
    original = remote.serving
    if saved:
        original = settings_to_restore(
            remote.serving, saved, title, we_show=(known or kept).options.prelabel
        )
    elif version_is_ours(original, title):
        original = original.model_copy(update={"model_version": ""})
    options = parse_options(
        kept.options_over(known.chosen_options if known else {}) | changed_options
    )
    return ConnectionPlan(
        remote, known, backend, options, original, known.voting if known else kept.voting, models
    )


def planned_voting(service: Service, plan: ConnectionPlan, *, revisit: bool) -> Voting | None:
    votes = plan.options.votes
    if plan.stays_paused:
        if revisit:
            raise Problem("Finished tasks cannot be revisited while the project stays paused.")
        return plan.voting_before
    if votes != "project":
        return plan_voting(
            service.label_studio, plan.remote, plan.voting_before, votes, revisit=revisit
        )
    if revisit:
        raise Unfit("votes", "must be a number or adaptive, to use --revisit.")
    return None


def reviewer_ids(service: Service, plan: ConnectionPlan) -> dict[str, int]:
    """The account of each reviewer, by email address. One who has left since keeps their id."""
    emails = plan.options.reviewers.replace(",", " ").split()
    accounts = service.label_studio.accounts() if emails else {}
    ids = dict(plan.known.reviewer_ids if plan.known else {})
    ids |= {email.lower(): user_id for user_id, email in accounts.items()}
    if unknown := [email for email in emails if email not in ids]:
        raise Unfit(
            "reviewers",
            f"names {unknown[0]!r}, who has no account in Label Studio. Give the email address "
            "that its Organization page lists.",
        )
    return {email: ids[email] for email in emails}


def connect(
    service: Service, plan: ConnectionPlan, backend_url: str, *, revisit: bool = False
) -> int | None:
    """Register with Label Studio and start ranking. Rounds do the rest, settings included.

    If new options change the order, return the number of the retrain that applies them.
    """
    with service.rounds.lock(plan.remote.id)():
        retrain = connect_locked(service, plan, backend_url, revisit=revisit)
    service.rounds.revive(plan.remote.id)
    return retrain


def connect_locked(
    service: Service, plan: ConnectionPlan, backend_url: str, *, revisit: bool = False
) -> int | None:
    """What `connect` does, for a caller that has the project's lock."""
    label_studio, remote = service.label_studio, plan.remote
    login = service.credentials.backend
    voting = planned_voting(service, plan, revisit=revisit)
    reviewers = reviewer_ids(service, plan)
    if plan.voting_before and not voting:
        hand_back(service, remote, plan.voting_before, progress=lambda *_: None)
    kept = ExtraParams(plan.options, plan.original, voting)
    fields = registration.backend_fields(remote.id, backend_url, login, kept)
    backend = registration.save_backend(label_studio, plan.backend, fields)
    columns = {
        "title": remote.title,
        "label_config": remote.label_config,
        "copied_version": plan.copied_version,
        "other_models": plan.models.others,
        "chosen_options": plan.options.model_dump(),
        "reviewer_ids": reviewers,
        "original_settings": plan.original.model_dump(),
        "refused_options": None,
        "voting_state": voting and voting.model_dump(),
        "backend_id": backend.id,
        "backend_title": backend.title,
        "backend_url": backend_url,
        "webhook_note": registration.secure_webhook(label_studio, remote.id, backend_url, login),
    }
    if plan.stays_paused or voting is None:
        return _record(service, plan, columns | {"overlaps_to_write": 0})
    # How many overlaps are left to write is not known until a round has looked.
    changing = {"voting_state": voting.model_dump() | {"is_changing": True}, "overlaps_to_write": 1}
    retrain = _record(service, plan, columns | changing)
    # Last, so that what it overwrites is saved in both places.
    take_over(label_studio, remote, voting)
    service.store.projects.change(remote.id, voting_state=voting.model_dump())
    return retrain


def _record(service: Service, plan: ConnectionPlan, columns: dict[str, Any]) -> int | None:
    projects, remote = service.store.projects, plan.remote
    known = known_project(service, remote)
    if known is None:
        projects.forget(remote.id)
        projects.add(
            id=remote.id, created_at=remote.created_at, connected_at=time.time(), **columns
        )
        return None
    if known.options.prelabel != plan.options.prelabel:
        service.store.prelabels(remote.id).forget_guesses()
    if known.label_config != remote.label_config:
        del columns["label_config"]  # The next sync notices the change by it.
    stale = plan.options.stale_since(known.options)
    if stale == Stale.TASKS:
        columns["is_loading"] = True  # What we have of each task is of no use now.
    wanted = ranked_settings(shows_prelabels=plan.shows_prelabels)
    is_serving = known.phase == Phase.LIVE and remote.serving == wanted
    if not plan.stays_paused:
        columns["phase"] = Phase.LIVE if is_serving else Phase.CONNECTING
        columns |= {"pause_reason": None, "is_paused_by_admin": False, "awaits_consent": False}
    projects.change(
        remote.id,
        removal=None,
        work_version=Project.work_version + 1,  # So that the review follows the new options.
        round_error=None,
        supply_error=None,
        review_error=None,
        audited_at=0.0,
        **columns,
    )
    if stale == Stale.NOTHING:
        return None
    return projects.request_retrain(remote.id)
