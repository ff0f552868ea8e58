"""The JSON API and the metrics."""

from http import HTTPStatus
from typing import Any

from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from werkzeug.exceptions import BadRequest

from label_ranker.base.limits import checked_options, parse_json
from label_ranker.insights.status import project_status
from label_ranker.projects import connecting, pausing
from label_ranker.projects.disconnecting import start_disconnecting
from label_ranker.projects.leftovers import left_of
from label_ranker.projects.proposals import propose_connection, propose_disconnection
from label_ranker.projects.retraining import request_retrain
from label_ranker.runtime.service import Service
from label_ranker.web.admin.actions import DOWNLOADS, PROJECT, Actions
from label_ranker.web.admin.metrics import Metrics
from label_ranker.web.admin.reviewing import add_review_api


def api_routes(service: Service, actions: Actions) -> Blueprint:
    api, project = Blueprint("api", __name__), f"/api{PROJECT}"
    add_review_api(api, service)

    @api.get("/metrics")
    def metrics() -> ResponseReturnValue:
        return Response(generate_latest(Metrics(service)), content_type=CONTENT_TYPE_LATEST)

    @api.get("/api/projects")
    def projects() -> ResponseReturnValue:
        return actions.overview().model_dump()

    @api.get(project)
    def status(project_id: int) -> ResponseReturnValue:
        if left := left_of(service, project_id):
            return left.model_dump()
        return project_status(service, service.store.projects.get(project_id)).model_dump()

    @api.get(f"{project}/<any({', '.join(map(repr, DOWNLOADS))}):name>")
    def download(project_id: int, name: str) -> ResponseReturnValue:
        return actions.download(project_id, name, predict=_flag("predict"))

    @api.post(f"{project}/retrain")
    def retrain(project_id: int) -> ResponseReturnValue:
        return {"retrain": request_retrain(service, project_id)}, HTTPStatus.ACCEPTED

    @api.post(f"{project}/pause")
    def pause(project_id: int) -> ResponseReturnValue:
        pausing.pause(service, project_id)
        return status(project_id)

    @api.post(f"{project}/connect")
    def connect(project_id: int) -> ResponseReturnValue:
        revisit = _flag("revisit")
        proposal, plan, url = propose_connection(
            service, project_id, _options(), revisit=revisit, keep_paused=_flag("keep_paused")
        )
        if _flag("preview"):
            return proposal._asdict()
        connecting.connect(service, plan, url, revisit=revisit)
        return proposal._asdict(), HTTPStatus.ACCEPTED

    @api.post(f"{project}/disconnect")
    def disconnect(project_id: int) -> ResponseReturnValue:
        proposal = propose_disconnection(service, project_id, purge=_flag("purge"))
        if _flag("preview"):
            return proposal._asdict()
        start_disconnecting(service, project_id, purge=_flag("purge"))
        return proposal._asdict(), HTTPStatus.ACCEPTED

    return api


def _flag(name: str) -> bool:
    value = request.args.get(name, "false").lower()
    if value not in ("", "1", "true", "0", "false"):
        raise BadRequest(f"The parameter {name} must be true or false.")
    return value not in ("0", "false")


def _options() -> dict[str, Any]:
    options = parse_json(request.get_data() or b"{}")
    if not isinstance(options, dict):
        raise BadRequest("The body must be empty, or a JSON object of options.")
    return checked_options(options)
