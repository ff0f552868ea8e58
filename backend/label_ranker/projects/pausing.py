"""Stops serving our order when an admin asks, here or in Label Studio. `connect` resumes it."""

from label_ranker.base.progress import Progress
from label_ranker.label_studio import order_settings, payloads
from label_ranker.label_studio.client import LabelStudio
from label_ranker.ordering.overlaps.maximum import hand_back
from label_ranker.projects.connecting import connect_locked, plan_connection
from label_ranker.projects.disconnecting import refuse_while_disconnecting
from label_ranker.runtime.service import Service
from label_ranker.store import Store
from label_ranker.store.states import PauseReason, Phase
from label_ranker.store.tables import Project


def pause(service: Service, project_id: int, progress: Progress | None = None) -> None:
    """Restore the project's own order, and then its own number of votes.

    The second can take minutes, so it is left to the worker unless there is `progress` to show.
    """
    store = service.store
    store.projects.get(project_id)
    refuse_while_disconnecting(service.shared, project_id)
    with service.rounds.lock(project_id)():
        remote = service.label_studio.project(project_id)
        store.connection(project_id).request_pause()
        pause_if_asked(service.label_studio, store, store.projects.get(project_id), remote)
        if progress:
            hand_votes_back(service.label_studio, store, project_id, progress)
    service.rounds.revive(project_id)


def hand_votes_back(
    label_studio: LabelStudio, store: Store, project_id: int, progress: Progress = lambda *_: None
) -> None:
    """Restore a paused project's overlaps, or tasks would finish with too few votes for good."""
    voting, facts = store.projects.get(project_id).voting, store.facts(project_id)
    if voting and not voting.is_handed_back:
        hand_back(label_studio, facts, label_studio.project(project_id), voting, progress)


def take_votes_again(service: Service, project: Project) -> bool:
    """Apply the option `votes` if a pause has ended without `connect`, and return whether so."""
    is_due = project.voting.is_handed_back if project.voting else project.options.votes != "project"
    if is_due:
        plan = plan_connection(service.label_studio, service.store, project.id, {})
        connect_locked(service, plan, project.backend_url)
    return is_due


def pause_if_asked(
    label_studio: LabelStudio, store: Store, project: Project, remote: payloads.Project
) -> bool:
    """Pause or resume as an admin's settings ask, and return whether the project is paused."""
    reason, setting = _reason_to_pause(project, remote)
    if order_settings.shows_slots(remote):
        store.facts(project.id).note_prelabels_on()
    if reason and not project.pause_reason:
        if project.phase == Phase.LIVE and remote.sampling == order_settings.RANKED_SAMPLING:
            # An order that nobody stocks ends with annotators being told that there is no work.
            restored = order_settings.settings_to_restore(
                remote, project.original, project.backend_title, we_show=project.options.prelabel
            )
            order_settings.apply_settings(label_studio, project.id, restored)
        store.connection(project.id).pause(reason, setting)
    elif project.pause_reason and not reason:
        store.connection(project.id).resume()
    return reason is not None


def _reason_to_pause(project: Project, now: payloads.Project) -> tuple[PauseReason | None, str]:
    """Give the reason, if there is one, and the value of the setting that it is about."""
    if project.backend_id is None:
        return PauseReason.BACKEND_REMOVED, ""
    if project.is_paused_by_admin:
        return PauseReason.ADMIN_ASKED, ""
    if project.awaits_consent:
        return PauseReason.AWAITS_CONSENT, project.original.model_version
    if project.refused_options and project.paused_for == PauseReason.UNFIT_OPTIONS:
        return PauseReason.UNFIT_OPTIONS, ""
    # No accident changes these two, so an admin has chosen another order.
    if project.phase == Phase.LIVE and now.sampling != order_settings.RANKED_SAMPLING:
        return PauseReason.SAMPLING_CHANGED, now.sampling
    is_ours = order_settings.version_is_ours(now, project.backend_title)
    if project.phase == Phase.LIVE and not is_ours:
        return PauseReason.VERSION_CHANGED, now.model_version
    return None, ""


def pause_note(project: Project) -> str:
    """Tell the admin why a project is paused, and how to go on."""
    return (
        f"Paused, because {project.pause_reason}. Run `label-ranker connect {project.id}` to serve "
        f"our order again, or `label-ranker disconnect {project.id}`."
    )
