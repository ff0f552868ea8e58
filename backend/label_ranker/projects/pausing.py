"""Stops serving our order when an admin asks, here or in Label Studio. `connect` resumes it."""

from label_ranker.base.progress import Progress
from label_ranker.label_studio import payloads
from label_ranker.label_studio.order_settings import (
    RANKED_SETTINGS,
    admins_choice,
    apply_settings,
    settings_to_restore,
    shows_slots,
)
from label_ranker.ordering.overlaps.maximum import hand_back
from label_ranker.projects.adopting import ADDED_WITH_UNFIT_OPTIONS
from label_ranker.projects.connecting import connect_locked, plan_connection
from label_ranker.projects.disconnecting import refuse_while_disconnecting
from label_ranker.runtime.service import Service
from label_ranker.store.tables import Phase, Project


def pause(service: Service, project_id: int, progress: Progress | None = None) -> None:
    """Restore the project's own order, and then its own number of votes.

    The second can take minutes, so it is left to the worker unless there is `progress` to show.
    """
    projects = service.store.projects
    projects.get(project_id)
    refuse_while_disconnecting(service, project_id)
    with service.rounds.lock(project_id)():
        remote = service.label_studio.project(project_id)
        projects.change(project_id, is_paused_by_admin=True, supply_error=None, review_error=None)
        pause_if_asked(service, projects.get(project_id), remote)
        if progress:
            hand_votes_back(service, project_id, progress)
    service.rounds.revive(project_id)


def hand_votes_back(
    service: Service, project_id: int, progress: Progress = lambda *_: None
) -> None:
    """Restore a paused project's overlaps, or tasks would finish with too few votes for good."""
    voting = service.store.projects.get(project_id).voting
    if voting and not voting.is_handed_back:
        hand_back(service, service.label_studio.project(project_id), voting, progress)


def take_votes_again(service: Service, project: Project) -> bool:
    """Apply the option `votes` if a pause has ended without `connect`, and return whether so."""
    if not (
        project.voting.is_handed_back if project.voting else project.options.votes != "project"
    ):
        return False
    connect_locked(service, plan_connection(service, project.id, {}), project.backend_url)
    return True


def pause_if_asked(service: Service, project: Project, remote: payloads.Project) -> bool:
    """Pause or resume as an admin's settings ask, and return whether the project is paused."""
    reason = None
    if project.backend_id is None:
        reason = "our backend was removed under Settings > Model"
    elif project.is_paused_by_admin:
        reason = "an admin asked for that"
    elif project.awaits_consent:
        reason = f"going live would end the pre-labels of {project.original.model_version!r}"
    elif project.refused_options and project.pause_reason == ADDED_WITH_UNFIT_OPTIONS:
        reason = project.pause_reason
    elif project.phase == Phase.LIVE:
        reason = admins_choice(remote, project.backend_title)
    if shows_slots(remote):
        service.store.projects.change(project.id, prelabels_were_on=True)
    if bool(reason) != bool(project.pause_reason):
        if reason and project.phase == Phase.LIVE and remote.sampling == RANKED_SETTINGS.sampling:
            # An order that nobody stocks ends with annotators being told that there is no work.
            restored = settings_to_restore(
                remote, project.original, project.backend_title, we_show=project.options.prelabel
            )
            apply_settings(service.label_studio, project.id, restored)
        service.store.projects.change(project.id, pause_reason=reason)
    return reason is not None


def pause_note(project: Project) -> str:
    return (
        f"Paused, because {project.pause_reason}. Run `label-ranker connect {project.id}` to serve "
        f"our order again, or `label-ranker disconnect {project.id}`."
    )
