"""Takes a project on, whether asked by `connect` or by Label Studio's Settings > Model."""

from dataclasses import dataclass
from typing import Any

from label_ranker.errors import Problem, Unfit
from label_ranker.label_studio import order_settings, payloads
from label_ranker.label_studio.client import LabelStudio
from label_ranker.label_studio.payloads import Backend, Models, ServingSettings
from label_ranker.options.checks import parse_options
from label_ranker.options.extra_params import ExtraParams, Voting, read_extra_params
from label_ranker.options.table import Options, Stale
from label_ranker.ordering.overlaps.maximum import hand_back, plan_voting, take_over
from label_ranker.projects import registration
from label_ranker.projects.prelabels import live_backend, stored_version
from label_ranker.runtime.service import Service
from label_ranker.store import Store
from label_ranker.store.states import Phase
from label_ranker.store.tables import Project
from label_ranker.store.transitions import Terms


@dataclass(frozen=True)
class ConnectionPlan:
    """What connecting a project would do. Making one changes nothing."""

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
        """The model version whose pre-labels our slots will copy, if any."""
        return stored_version(self.original, self.models)

    @property
    def shows_prelabels(self) -> bool:
        """Whether forms will start from our slots."""
        return self.options.prelabel or self.copied_version is not None

    @property
    def ends_prelabels_of(self) -> str | None:
        """The live backend whose pre-labels annotators see until we connect."""
        return live_backend(self.remote.serving, self.models)


def plan_connection(
    label_studio: LabelStudio, store: Store, project_id: int, options: dict[str, Any]
) -> ConnectionPlan:
    """Work out the options and the settings to restore, from what we and Label Studio have kept."""
    remote = label_studio.project(project_id)
    known = store.projects.find_same(remote)
    models = label_studio.models(project_id)
    backend = registration.our_backend(models)
    kept = read_extra_params(backend and backend.extra_params)
    saved = known.original if known else kept.original
    title = backend.title if backend else ""
    original = remote.serving
    if saved:
        we_show = (known or kept).options.prelabel
        original = order_settings.settings_to_restore(remote.serving, saved, title, we_show=we_show)
    elif order_settings.version_is_ours(original, title):
        original = original.model_copy(update={"model_version": ""})
    chosen = parse_options(kept.options_over(known.chosen_options if known else {}) | options)
    voting = _voting_in_force(remote, (known or kept).voting, kept.voting)
    return ConnectionPlan(remote, known, backend, chosen, original, voting, models)


def _voting_in_force(
    remote: payloads.Project, stored: Voting | None, kept: Voting | None
) -> Voting | None:
    """Give the store's voting, unless the store is a backup from before `votes` was changed.

    We would then take the maximum that we set for the project's own, and never put that back.
    """
    is_applied = kept and kept.maximum == remote.maximum_annotations
    is_other = kept and (stored is None or stored.votes != kept.votes)
    return kept if is_applied and is_other else stored


def planned_voting(
    label_studio: LabelStudio, plan: ConnectionPlan, *, revisit: bool
) -> Voting | None:
    """Work out how we will set the number of votes, or give None if the project does."""
    votes = plan.options.votes
    if plan.stays_paused:
        if revisit:
            raise Problem("Finished tasks cannot be revisited while the project stays paused.")
        return plan.voting_before
    if votes != "project":
        return plan_voting(label_studio, plan.remote, plan.voting_before, votes, revisit=revisit)
    if revisit:
        raise Unfit("votes", "must be a number or adaptive, to use --revisit.")
    return None


def reviewer_ids(label_studio: LabelStudio, plan: ConnectionPlan) -> dict[str, int]:
    """Give each reviewer's account id, by email address. One who has left keeps theirs."""
    emails = plan.options.reviewers.replace(",", " ").split()
    accounts = label_studio.accounts() if emails else {}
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
    """Do what `connect` does, for a caller that already holds the lock of the rounds."""
    label_studio, remote, login = service.label_studio, plan.remote, service.credentials.backend
    facts = service.store.facts(remote.id)
    voting = planned_voting(label_studio, plan, revisit=revisit)
    reviewers = reviewer_ids(label_studio, plan)
    if plan.voting_before and not voting:
        hand_back(label_studio, facts, remote, plan.voting_before, progress=lambda *_: None)
    kept = ExtraParams(plan.options, plan.original, voting)
    fields = registration.backend_fields(remote.id, backend_url, login, kept)
    to_take_over = None if plan.stays_paused else voting
    terms = Terms(
        remote=remote,
        backend=registration.save_backend(label_studio, plan.backend, fields),
        backend_url=backend_url,
        options=plan.options,
        original=plan.original,
        voting=to_take_over.model_copy(update={"is_changing": True}) if to_take_over else voting,
        # How many are left to write is not known until a round has looked.
        overlaps_to_write=1 if to_take_over else 0,
        reviewer_ids=reviewers,
        copied_version=plan.copied_version,
        other_models=plan.models.others,
        webhook_note=registration.secure_webhook(label_studio, remote.id, backend_url, login),
    )
    retrain = _record(service.store, plan, terms)
    if to_take_over:
        # Last, so that what it overwrites is saved both here and in Label Studio.
        take_over(label_studio, remote, to_take_over)
        facts.note_voting(to_take_over)
    return retrain


def _record(store: Store, plan: ConnectionPlan, terms: Terms) -> int | None:
    """Save the connection, and return the number of the retrain that new options need, if any."""
    known, connection = store.projects.find_same(plan.remote), store.connection(plan.remote.id)
    if known is None:
        connection.begin(terms)
        return None
    if known.options.prelabel != plan.options.prelabel:
        store.prelabels(known.id).forget_guesses()
    stale = plan.options.stale_since(known.options)
    wanted = order_settings.ranked_settings(shows_prelabels=plan.shows_prelabels)
    is_serving = known.phase == Phase.LIVE and plan.remote.serving == wanted
    phase = Phase.LIVE if is_serving else Phase.CONNECTING
    reload = stale == Stale.TASKS  # What we have of each task is then of no use.
    connection.renew(terms, resume_as=None if plan.stays_paused else phase, reload=reload)
    return None if stale == Stale.NOTHING else store.retrain(known.id).request(by_admin=True)
