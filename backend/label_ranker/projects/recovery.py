"""Finds the projects that Label Studio sends to this backend, but that the store has lost."""

import logging
from contextlib import suppress

from label_ranker.label_studio.order_settings import RANKED_SAMPLING
from label_ranker.label_studio.session import Refused
from label_ranker.projects import registration
from label_ranker.runtime.service import Service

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
