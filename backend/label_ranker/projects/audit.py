"""Watches what others do to a connected project, and keeps it serving our order."""

import time

from label_ranker.base.locks import if_free
from label_ranker.label_studio import payloads
from label_ranker.label_studio.order_settings import ranked_settings
from label_ranker.label_studio.payloads import VERSION, Models
from label_ranker.ordering.publishing.readback import read_back_all
from label_ranker.ordering.publishing.reserve import OPENING_SLOTS
from label_ranker.projects import registration
from label_ranker.projects.adopting import adopt, was_edited
from label_ranker.projects.prelabels import imported_version, stored_version
from label_ranker.runtime.service import Service
from label_ranker.store.tables import Phase, Project


def audit(service: Service, project: Project, remote: payloads.Project) -> Project:
    """Notice what no webhook tells: a changed backend, new pre-labels, and deleted rows."""
    projects, slots = service.store.projects, service.store.slots(project.id)
    # Counted before asking, so that an import that ends meanwhile is not taken for a fault.
    expected = None if slots.count("claimed") else slots.count("published")
    models = service.label_studio.models(project.id)
    backend = registration.remove_twins(service.label_studio, models)
    if backend is None:
        projects.change(project.id, backend_id=None)
    elif was_edited(backend, project) or _has_new_prelabels(service, project, models, remote):
        adopt(service, project.id)
    else:
        projects.change(project.id, backend_title=backend.title)
    projects.change(project.id, other_models=models.others)
    if expected not in (None, models.prediction_counts.get(VERSION, 0)):
        with if_free(service.supplies.lock(project.id)) as is_free:
            if not is_free:
                return projects.get(project.id)
            read_back_all(service.label_studio, service.store, project.id)
        service.rounds.mark_due(project.id)
    projects.change(project.id, audited_at=time.time())
    return projects.get(project.id)


def _has_new_prelabels(
    service: Service, project: Project, models: Models, remote: payloads.Project
) -> bool:
    """Whether Label Studio would by now show other pre-labels than when we took the project on."""
    original = project.original
    if project.pause_reason:
        return False  # Its own settings are in force.
    if not original.model_version and (
        version := imported_version(service, project, models, remote.task_number)
    ):
        original = original.model_copy(update={"model_version": version})
        service.store.projects.change(project.id, original_settings=original.model_dump())
    return (
        original != project.original or stored_version(original, models) != project.copied_version
    )


def serve_our_order(service: Service, project: Project, remote: payloads.Project) -> None:
    """Switch the project over once it is safe, and repair a blanked version."""
    slots = service.store.slots(project.id)
    if project.phase == Phase.CONNECTING:
        open_tasks = service.store.tasks(project.id).count(only_open=True)
        # Half, because that is all that a refill promises.
        enough = min(min(OPENING_SLOTS, service.settings.reserve) // 2, open_tasks)
        if slots.count("served") >= max(enough, 1):
            wanted = ranked_settings(shows_prelabels=project.shows_prelabels)
            service.label_studio.change_project(project.id, **wanted.model_dump())
            service.store.projects.change(project.id, phase=Phase.LIVE, published_at=time.time())
            service.rounds.mark_due(project.id)
    elif remote.model_version != VERSION and slots.count("published"):
        # If an admin turned pre-labels off, they stay off.
        wanted = ranked_settings(
            shows_prelabels=project.shows_prelabels and remote.show_collab_predictions
        )
        service.label_studio.change_project(project.id, **wanted.model_dump(exclude={"sampling"}))
