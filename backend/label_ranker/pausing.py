"""Stops serving our order when an admin asks. `connect` resumes it."""

from label_ranker.disconnecting import refuse_while_disconnecting
from label_ranker.service import Service
from label_ranker.upkeep import pause_if_asked


def pause(service: Service, project_id: int) -> None:
    projects = service.store.projects
    projects.get(project_id)
    refuse_while_disconnecting(service, project_id)
    with service.rounds.lock(project_id)():
        remote = service.label_studio.project(project_id)
        projects.change(project_id, is_paused_by_admin=True, supply_error=None, review_error=None)
        pause_if_asked(service, projects.get(project_id), remote)
