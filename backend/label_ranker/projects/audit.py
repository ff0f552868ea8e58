"""Watches what others do to a connected project, and keeps it serving our order."""

from label_ranker.base.locks import if_free
from label_ranker.label_studio import payloads
from label_ranker.label_studio.client import LabelStudio
from label_ranker.label_studio.order_settings import ranked_settings
from label_ranker.label_studio.payloads import VERSION, Models
from label_ranker.ordering.publishing.readback import read_back_all
from label_ranker.ordering.publishing.reserve import OPENING_SLOTS
from label_ranker.projects import registration
from label_ranker.projects.adopting import adopt, was_edited
from label_ranker.projects.prelabels import imported_version, stored_version
from label_ranker.runtime.service import Service
from label_ranker.store.states import Phase
from label_ranker.store.tables import Project
from label_ranker.store.transitions import Facts


def audit(
    service: Service, project: Project, remote: payloads.Project, may_be_restored: bool
) -> Project:
    """Notice what no webhook tells: a changed backend, new pre-labels, and deleted slots."""
    label_studio, store = service.label_studio, service.store
    facts, slots = store.facts(project.id), store.slots(project.id)
    # Counted before asking, so that an import that ends meanwhile is not taken for a fault.
    expected = None if slots.count("claimed") else slots.count("published")
    models = label_studio.models(project.id)
    backend = registration.remove_twins(label_studio, models)
    if backend and (
        was_edited(backend, project)
        or _has_new_prelabels(label_studio, facts, project, models, remote.task_number)
    ):
        adopt(service, project.id)
    else:
        facts.note_backend(backend)
    facts.note_other_models(models.others)
    # A store from a backup can have the right number of slots, and wrong priorities in them.
    is_in_doubt = may_be_restored or expected != models.prediction_counts.get(VERSION, 0)
    if is_in_doubt and expected is not None:
        with if_free(service.supplies.lock(project.id)) as is_free:
            if not is_free:
                return store.projects.get(project.id)
            read_back_all(label_studio, store, project.id)
        service.rounds.mark_due(project.id)
    facts.note_audit()
    return store.projects.get(project.id)


def _has_new_prelabels(
    label_studio: LabelStudio, facts: Facts, project: Project, models: Models, tasks: int
) -> bool:
    """Whether Label Studio would by now show other pre-labels than when we took the project on."""
    original = project.original
    if project.pause_reason:
        return False  # Its own settings are in force.
    imported = not original.model_version and imported_version(label_studio, project, models, tasks)
    if imported:
        facts.note_original(original.model_copy(update={"model_version": imported}))
    return bool(imported) or stored_version(original, models) != project.copied_version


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
            service.store.connection(project.id).go_live()
            service.rounds.mark_due(project.id)
    elif remote.model_version != VERSION and slots.count("published"):
        # If an admin turned pre-labels off, they stay off.
        wanted = ranked_settings(
            shows_prelabels=project.shows_prelabels and remote.show_collab_predictions
        )
        service.label_studio.change_project(project.id, **wanted.model_dump(exclude={"sampling"}))
