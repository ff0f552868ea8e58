"""Puts a project back as it was, removing only what is ours."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from label_ranker import links
from label_ranker.connecting import Plan, plan_connection
from label_ranker.errors import Problem, reported_once
from label_ranker.label_studio.client import LabelStudio, NoSuchProject
from label_ranker.label_studio.filters import is_finished
from label_ranker.label_studio.payloads import VERSION, Prediction
from label_ranker.locks import Lock, if_free
from label_ranker.service import Service
from label_ranker.serving import apply_settings, shows_our_rows
from label_ranker.steps import Progress
from label_ranker.store.database import batches
from label_ranker.store.tables import Phase
from label_ranker.voting.maximum import hand_back

# Deleting a whole version is one transaction, and submits wait on it or fail. This many take 1 s.
_DELETED_AT_ONCE = 200


@dataclass(frozen=True)
class Removed:
    predictions: int = 0
    left_on_open_tasks: int = 0


def disconnect(service: Service, project_id: int, *, purge: bool, show: Progress) -> Removed:
    """If it is cut short, the worker finishes it."""
    with _removal_lock(service, project_id)():
        _mark(service, project_id, purge=purge)
        with service.supplies.lock(project_id)(), _other_jobs_stopped(service, project_id):
            return _remove(service, project_id, purge, show)


def start_disconnecting(service: Service, project_id: int, *, purge: bool) -> None:
    """It can take minutes. A connected project's status shows how far the worker is."""
    # A round that is under way could set the phase again.
    with service.rounds.lock(project_id)():
        _mark(service, project_id, purge=purge)
    if service.store.projects.find(project_id):
        service.supplies.revive(project_id)
        return

    @reported_once()
    def remove_leftovers() -> None:
        disconnect(service, project_id, purge=purge, show=lambda *_: None)

    threading.Thread(target=remove_leftovers, daemon=True).start()


def finish_disconnecting(service: Service, project_id: int) -> None:
    """A supply job: do what no command is at work on."""
    with if_free(_removal_lock(service, project_id)) as is_free:
        if not is_free:
            return
        with _other_jobs_stopped(service, project_id):
            project = service.store.projects.find(project_id)
            if project and project.phase == Phase.DISCONNECTING:
                purge = bool((project.removal or {}).get("purge"))
                _remove(service, project_id, purge, show=lambda *_: None)


def refuse_while_disconnecting(service: Service, project_id: int) -> None:
    """One that keeps failing is no obstacle."""
    with if_free(_removal_lock(service, project_id), wait_seconds=2) as is_free:
        if not is_free:
            raise Problem(f"Project {project_id} is being disconnected. Wait until that ends.")


def _removal_lock(service: Service, project_id: int) -> Lock:
    return partial(service.shared.lock, f"removal-{project_id}")


def _mark(service: Service, project_id: int, *, purge: bool, done: int = 0, total: int = 0) -> None:
    removal = {"purge": purge, "done": done, "total": total}
    service.store.projects.change(
        project_id, phase=Phase.DISCONNECTING, removal=removal, supply_error=None
    )


@contextmanager
def _other_jobs_stopped(service: Service, project_id: int) -> Iterator[None]:
    with service.rounds.lock(project_id)(), service.reviews.lock(project_id)():
        yield


def _remove(service: Service, project_id: int, purge: bool, show: Progress) -> Removed:
    """Safe to run again after a failure: the saved settings go last."""

    def progress(done: int, total: int) -> None:
        _mark(service, project_id, purge=purge, done=done, total=total)
        show(done, total)

    _mark(service, project_id, purge=purge)
    try:
        plan = plan_connection(service, project_id, {})
    except NoSuchProject:
        removed = Removed()
    else:
        removed = _undo(service, plan, purge, progress)
    service.store.projects.forget(project_id)
    return removed


def _undo(service: Service, plan: Plan, purge: bool, progress: Progress) -> Removed:
    label_studio, remote = service.label_studio, plan.remote
    keep_open = not purge and forms_may_name_our_rows(label_studio, plan)
    # Stop serving by our rows before they go, and show pre-labels again only after.
    shown = remote.show_collab_predictions
    interim = plan.original.model_copy(update={"show_collab_predictions": shown})
    if interim != remote.serving:
        apply_settings(label_studio, remote.id, interim)
    backend_url = plan.backend.url if plan.backend else ""
    for webhook in links.our_webhooks(label_studio, remote.id, backend_url):
        label_studio.delete_webhook(webhook.id)

    rows = label_studio.our_predictions(remote.id)
    open_tasks = label_studio.all_tasks(remote.id, is_finished(False)) if keep_open else ()
    # Read first, as someone may be answering a task that is about to be closed.
    in_use = {task.id for task in open_tasks}
    if plan.voting_before:
        hand_back(service, remote, plan.voting_before, progress)
    unused = [row for row in rows if row.task not in in_use]
    _delete(label_studio, remote.id, unused, progress)
    if interim != plan.original:
        apply_settings(label_studio, remote.id, plan.original)
    if plan.backend:
        label_studio.delete_backend(plan.backend.id)
    return Removed(len(unused), len(rows) - len(unused))


def forms_may_name_our_rows(label_studio: LabelStudio, plan: Plan) -> bool:
    """A form that started from a row names it as its parent, and its submit fails without it.

    Forms do so while pre-labels are on, and always for a task opened from the task table. Nothing
    shows who has one open, but the table saves a tab when it is first seen in a browser.
    """
    return (
        shows_our_rows(plan.remote)
        or (plan.known is not None and plan.known.prelabels_were_on)
        or label_studio.has_tabs(plan.remote.id)
    )


def _delete(
    label_studio: LabelStudio, project_id: int, rows: list[Prediction], progress: Progress
) -> None:
    done = 0
    for batch in batches(rows, _DELETED_AT_ONCE):
        # The bulk action takes every model's rows, so it is used only while there are no others.
        if set(label_studio.models(project_id).prediction_counts) != {VERSION}:
            break
        label_studio.delete_sole_predictions(project_id, [row.task for row in batch])
        done += len(batch)
        progress(done, len(rows))
    doomed = {row.id for row in rows}
    left = [row for row in label_studio.our_predictions(project_id) if row.id in doomed]
    for done, row in enumerate(left, start=len(rows) - len(left) + 1):
        label_studio.delete_prediction(row.id)
        progress(done, len(rows))
