"""Takes projects on as Label Studio lists our backend: added, edited, or lost by the store."""

import logging
from contextlib import suppress
from dataclasses import replace

from label_ranker.errors import Unfit
from label_ranker.label_studio.order_settings import RANKED_SAMPLING
from label_ranker.label_studio.payloads import VERSION, Backend
from label_ranker.label_studio.session import Refused
from label_ranker.options.extra_params import read_extra_params
from label_ranker.options.table import Options
from label_ranker.projects import registration
from label_ranker.projects.connecting import ConnectionPlan, connect_locked, plan_connection
from label_ranker.projects.option_checks import check_fitness
from label_ranker.runtime.service import Service
from label_ranker.store.states import PauseReason
from label_ranker.store.tables import Project

log = logging.getLogger(__name__)


def lost_projects(service: Service) -> list[int]:
    """List the unknown projects that serve our order. A paused one waits for `connect`."""
    known = {project.id: project for project in service.store.projects.all()}
    addresses = {service.default_backend_url(), *(each.backend_url for each in known.values())}
    lost = []
    for project_id in service.label_studio.projects_with_sampling(RANKED_SAMPLING):
        if project_id in known:
            continue
        with suppress(Refused):
            backend = registration.our_backend(service.label_studio.models(project_id))
            if backend and backend.url.rstrip("/") in addresses:
                lost.append(project_id)
            elif backend:
                log.warning(
                    "Project %d is ranked by a backend at %r. If that is this one, run "
                    "`label-ranker connect %d --backend-url` with that address.",
                    *(project_id, backend.url, project_id),
                )
    return lost


def was_edited(backend: Backend, project: Project) -> bool:
    """Tell whether someone added our backend anew or changed it under Settings > Model."""
    options = read_extra_params(backend.extra_params).options_over(project.chosen_options)
    is_same = (backend.id, backend.url) == (project.backend_id, project.backend_url)
    return not is_same or options != project.chosen_options


def adopt(service: Service, project_id: int) -> Project | None:
    """Take a project on as Label Studio lists our backend, if it does. Needs the project's lock.

    That form can neither ask nor wait for an answer. So options that cannot work are put back,
    with a note, and a project that needs the admin's word is left paused.
    """
    plan = plan_connection(service.label_studio, service.store, project_id, {})
    if plan.backend is None:
        return None
    known, backend_url, refusal = plan.known, plan.backend.url, None
    try:
        if _has_new_options(plan):
            check_fitness(service.label_studio, plan)
    except Unfit as unfit:
        refusal = str(unfit)
        plan = replace(plan, options=known.options if known else Options())
    by_admin = known.is_paused_by_admin if known else _was_paused(plan)
    # Adding the backend again ends the pause that removing it began.
    is_paused = bool(known.pause_reason and known.backend_id) if known else bool(refusal)
    awaits_consent = bool(plan.ends_prelabels_of)
    stays_paused = is_paused or by_admin or awaits_consent
    connect_locked(service, replace(plan, stays_paused=stays_paused), backend_url)
    connection = service.store.connection(project_id)
    connection.note_adopted(by_admin=by_admin, for_consent=awaits_consent, refusal=refusal)
    if refusal and not known:
        connection.pause(PauseReason.UNFIT_OPTIONS)
    return service.store.projects.get(project_id)


def _has_new_options(plan: ConnectionPlan) -> bool:
    """Tell whether the options need a check. Those that we saved were checked then."""
    if plan.known:
        return plan.options != plan.known.options
    return not _was_connected(plan.backend)


def _was_connected(backend: Backend | None) -> bool:
    return read_extra_params(backend and backend.extra_params).original is not None


def _was_paused(plan: ConnectionPlan) -> bool:
    """Tell whether a project whose record was lost had been ranked, and then paused."""
    is_ranked = VERSION in plan.models.prediction_counts
    return _was_connected(plan.backend) and is_ranked and plan.remote.sampling != RANKED_SAMPLING
