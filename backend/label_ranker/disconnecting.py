"""Puts a project back as it was, removing only what is ours."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from label_ranker import links
from label_ranker.connecting import Plan, plan_connection
from label_ranker.label_studio.client import VERSION, LabelStudio, NoSuchProject
from label_ranker.label_studio.payloads import Prediction
from label_ranker.service import Service
from label_ranker.serving import apply_settings
from label_ranker.store.database import batches
from label_ranker.store.tables import Phase

# Deleting a whole version is one transaction, and submits wait on it or fail. This many take 1 s.
_DELETED_AT_ONCE = 200
_LOCK_SECONDS = 24 * 3600
Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Removed:
    predictions: int = 0
    left_on_open_tasks: int = 0


def disconnect(service: Service, project_id: int, *, purge: bool, progress: Progress) -> Removed:
    """Safe to run again after a failure: the saved settings go last."""
    service.store.projects.change(project_id, phase=Phase.DISCONNECTING)
    with service.rounds.lock(project_id), service.supplies.lock(project_id):
        try:
            plan = plan_connection(service, project_id, {})
        except NoSuchProject:
            service.store.projects.get(project_id)
            removed = Removed()
        else:
            removed = _undo(service, plan, purge, progress)
        service.store.projects.forget(project_id)
    return removed


def _undo(service: Service, plan: Plan, purge: bool, progress: Progress) -> Removed:
    label_studio, remote = service.label_studio, plan.remote
    in_use = set() if purge else _tasks_in_use(service, plan)
    # Stop serving by our rows before they go, and show pre-labels again only after.
    shown = remote.show_collab_predictions
    interim = plan.original.model_copy(update={"show_collab_predictions": shown})
    if interim != remote.serving:
        apply_settings(label_studio, remote.id, interim)
    backend_url = plan.backend.url if plan.backend else ""
    for webhook in links.our_webhooks(label_studio, remote.id, backend_url):
        label_studio.delete_webhook(webhook.id)

    rows = label_studio.our_predictions(remote.id)
    unused = [row for row in rows if row.task not in in_use]
    _delete(label_studio, remote.id, unused, progress)
    if interim != plan.original:
        apply_settings(label_studio, remote.id, plan.original)
    if plan.backend:
        label_studio.delete_backend(plan.backend.id)
    return Removed(len(unused), len(rows) - len(unused))


def _tasks_in_use(service: Service, plan: Plan) -> set[int]:
    """Tasks whose row someone's open form may name as its parent; without it their submit fails.

    Forms start from our rows while pre-labels are on, and for tasks opened from the task table.
    """
    label_studio, project_id = service.label_studio, plan.remote.id
    in_use = label_studio.task_ids(project_id, draft_exists=True)
    if _forms_start_from_our_rows(service, plan):
        in_use |= label_studio.task_ids(project_id, is_labeled=False)
    return in_use


def _forms_start_from_our_rows(service: Service, plan: Plan) -> bool:
    if plan.remote.show_collab_predictions and plan.remote.model_version == VERSION:
        return True
    if plan.known is None:
        # Nothing is known of how people work here; an earlier disconnect may have left these.
        return plan.backend is None
    ours = {place.prediction_id for place in service.store.slots(plan.known.id).all()} - {None}
    return plan.known.prelabels_were_on or any(
        answer.parent_prediction in ours and answer.given_at > time.time() - _LOCK_SECONDS
        for answer in service.store.tasks(plan.known.id).answers()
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
