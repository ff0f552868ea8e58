"""Puts a project back as it was, removing only what is ours."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from label_ranker.base.batches import batches
from label_ranker.base.locks import Lock, if_free
from label_ranker.base.progress import Progress
from label_ranker.errors import Problem, reported_once
from label_ranker.label_studio.client import LabelStudio, NoSuchProject
from label_ranker.label_studio.order_settings import apply_settings, shows_slots
from label_ranker.label_studio.payloads import VERSION
from label_ranker.ordering.overlaps.maximum import hand_back
from label_ranker.projects import parking, registration
from label_ranker.projects.connecting import ConnectionPlan, plan_connection
from label_ranker.runtime.service import Service
from label_ranker.runtime.sharing import Shared
from label_ranker.store.states import Phase

# A purge speaks for one project only, so the others must have been quiet for this many seconds.
_QUIET_FOR_A_PURGE = 30  # Longer than most gaps between submits; set by judgement.


def disconnect(service: Service, project_id: int, *, purge: bool, show: Progress) -> None:
    """Take all that is ours out of a project. If this is cut short, the worker finishes it.

    Slots that an open form may name are parked, unless `purge` says that none is open.
    """
    # Before the lock, so that a disconnect that is under way stops parking.
    service.store.connection(project_id).request_purge(purge)
    with removal_lock(service.shared, project_id)():
        service.store.connection(project_id).disconnect()
        with service.supplies.lock(project_id)(), _other_jobs_stopped(service, project_id):
            _Removal(service, project_id, show, purge=purge).run()


def start_disconnecting(service: Service, project_id: int, *, purge: bool) -> None:
    """Disconnect in the background. A connected project's status shows how far the worker is."""
    service.store.connection(project_id).request_purge(purge)
    if project := service.store.projects.find(project_id):
        if project.phase != Phase.DISCONNECTING:
            # A round that is under way could set the phase again.
            with service.rounds.lock(project_id)():
                service.store.connection(project_id).disconnect()
        service.supplies.revive(project_id)
        return

    @reported_once()
    def remove_leftovers() -> None:
        disconnect(service, project_id, purge=purge, show=lambda *_: None)

    threading.Thread(target=remove_leftovers, daemon=True).start()


def finish_disconnecting(service: Service, project_id: int) -> None:
    """Finish a disconnect that the page or the API started, or that a killed command left."""
    with if_free(removal_lock(service.shared, project_id)) as is_free:
        if not is_free:
            return
        with _other_jobs_stopped(service, project_id):
            project = service.store.projects.find(project_id)
            if project and project.phase == Phase.DISCONNECTING:
                _Removal(service, project_id, show=lambda *_: None, purge=False).run()


def refuse_while_disconnecting(shared: Shared, project_id: int) -> None:
    """Raise a `Problem` if a disconnect is at work. One that keeps failing is no obstacle."""
    with if_free(removal_lock(shared, project_id), wait_seconds=2) as is_free:
        if not is_free:
            raise Problem(f"Project {project_id} is being disconnected. Wait until that ends.")


def removal_lock(shared: Shared, project_id: int) -> Lock:
    """Give the lock that is held while a project's slots or leftovers are being removed."""
    return partial(shared.lock, f"removal-{project_id}")


def forms_may_name_slots(label_studio: LabelStudio, plan: ConnectionPlan) -> bool:
    """Tell whether anyone can have a form open that started from one of our slots.

    Forms do so while pre-labels are on, and always for a task opened from the task table. Nothing
    shows who has one open, but the table saves a tab when it is first seen in a browser.
    """
    return (
        shows_slots(plan.remote)
        or (plan.known is not None and plan.known.prelabels_were_on)
        or label_studio.has_tabs(plan.remote.id)
    )


@contextmanager
def _other_jobs_stopped(service: Service, project_id: int) -> Iterator[None]:
    with service.rounds.lock(project_id)(), service.reviews.lock(project_id)():
        yield


class _Removal:
    """One attempt at a disconnect. It is safe to repeat: the saved settings go last."""

    def __init__(self, service: Service, project_id: int, show: Progress, *, purge: bool) -> None:
        self._service, self._label_studio = service, service.label_studio
        self._store = service.store
        self._id, self._show, self._purge = project_id, show, purge

    def run(self) -> None:
        self._store.connection(self._id).disconnect()
        try:
            plan = plan_connection(self._label_studio, self._store, self._id, {})
        except NoSuchProject:
            self._purge = True  # Its forms went with it.
        else:
            self._undo(plan)
        if self._is_purging():
            parking.delete_parked(self._service, self._id, quiet_seconds=_QUIET_FOR_A_PURGE)
        self._store.projects.forget(self._id)

    def _undo(self, plan: ConnectionPlan) -> None:
        label_studio, remote, facts = self._label_studio, plan.remote, self._store.facts(self._id)
        forms_may_be_open = forms_may_name_slots(label_studio, plan)
        if shows_slots(remote):
            # That is about to change, and another attempt must still know it.
            facts.note_prelabels_on()
        # Stop serving by our slots before they go, and show pre-labels again only after.
        shown = remote.show_collab_predictions
        interim = plan.original.model_copy(update={"show_collab_predictions": shown})
        if interim != remote.serving:
            apply_settings(label_studio, remote.id, interim)
        backend_url = plan.backend.url if plan.backend else ""
        for webhook in registration.our_webhooks(label_studio, remote.id, backend_url):
            label_studio.delete_webhook(webhook.id)
        if plan.voting_before:
            hand_back(label_studio, facts, remote, plan.voting_before, self._progress)
        if forms_may_be_open and not self._is_purging():
            self._park()
        self._delete_slots()
        if forms_may_be_open and (parkings := parking.parking_ids(label_studio, remote.id)):
            label_studio.recount_predictions(remote.id)
            parking.start_waiting(label_studio, self._store, remote.id, parkings)
        if interim != plan.original:
            apply_settings(label_studio, remote.id, plan.original)
        if plan.backend:
            label_studio.delete_backend(plan.backend.id)

    def _park(self) -> None:
        # People are likely to go on with the first tasks, so those are freed first.
        slots = sorted(self._label_studio.our_slots(self._id), key=lambda slot: slot.task)
        parked = parking.park(self._label_studio, self._store, self._id, slots)
        for done, _ in enumerate(parked, start=1):
            self._progress(done, len(slots))
            if self._is_purging():
                return

    def _delete_slots(self) -> None:
        """Delete all of the project's slots, in bulk where that is safe."""
        label_studio = self._label_studio
        slots = label_studio.our_slots(self._id)
        done = 0
        for batch in batches(slots, parking.DELETED_AT_ONCE):
            # The bulk action takes every model's predictions, so all must be ours.
            if set(label_studio.models(self._id).prediction_counts) != {VERSION}:
                break
            label_studio.delete_sole_predictions(self._id, [slot.task for slot in batch])
            done += len(batch)
            self._progress(done, len(slots))
        left = label_studio.our_slots(self._id)
        for done, slot in enumerate(left, start=len(slots) - len(left) + 1):
            label_studio.delete_slot(slot.id)
            self._progress(done, len(slots))

    def _is_purging(self) -> bool:
        """Tell whether an admin has asked for a purge, perhaps while we were parking."""
        project = self._store.projects.find(self._id)
        return self._purge or bool(project and project.is_purging)

    def _progress(self, done: int, total: int) -> None:
        self._store.connection(self._id).disconnect(done, total)
        self._show(done, total)
