"""The routes of the JSON API and of the metrics."""

from http import HTTPStatus
from typing import Any

from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from werkzeug.exceptions import BadRequest

from label_ranker.base.limits import checked_options, parse_json
from label_ranker.insights.review_list.decisions import Decisions
from label_ranker.insights.review_list.listing import review_page
from label_ranker.insights.status import project_status
from label_ranker.projects import connecting, pausing
from label_ranker.projects.disconnecting import start_disconnecting
from label_ranker.projects.leftovers import left_of
from label_ranker.projects.proposals import propose_connection, propose_disconnection
from label_ranker.runtime.service import Service
from label_ranker.web.admin.metrics import Metrics
from label_ranker.web.admin.overview import ProjectLister
from label_ranker.web.admin.routes import DOWNLOAD, PROJECT, TASK, asked_review_page
from label_ranker.web.downloads import send_download


def api_routes(service: Service, lister: ProjectLister) -> Blueprint:
    """Make the routes under /api, and /metrics."""
    api, project = Blueprint("api", __name__), f"/api{PROJECT}"
    store, shared = service.store, service.shared

    @api.get("/metrics")
    def metrics() -> ResponseReturnValue:
        return Response(generate_latest(Metrics(store, shared)), content_type=CONTENT_TYPE_LATEST)

    @api.get("/api/projects")
    def projects() -> ResponseReturnValue:
        return lister.overview().model_dump()

    @api.get(project)
    def status(project_id: int) -> ResponseReturnValue:
        if left := left_of(service, project_id):
            return left.model_dump()
        return project_status(store, shared, project_id).model_dump()

    @api.get(f"/api{DOWNLOAD}")
    def download(project_id: int, name: str) -> ResponseReturnValue:
        return send_download(service.folder, project_id, name, predict=_flag("predict"))

    @api.post(f"{project}/retrain")
    def retrain(project_id: int) -> ResponseReturnValue:
        return {"retrain": service.request_retrain(project_id)}, HTTPStatus.ACCEPTED

    @api.post(f"{project}/pause")
    def pause(project_id: int) -> ResponseReturnValue:
        pausing.pause(service, project_id)
        return status(project_id)

    @api.post(f"{project}/connect")
    def connect(project_id: int) -> ResponseReturnValue:
        revisit = _flag("revisit")
        options = checked_options(_body("empty, or a JSON object of options"))
        proposal, plan, url = propose_connection(
            service, project_id, options, revisit=revisit, keep_paused=_flag("keep_paused")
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

    @api.get(f"{project}/review")
    def review(project_id: int) -> ResponseReturnValue:
        return review_page(service, project_id, *asked_review_page()).model_dump()

    @api.post(f"/api{TASK}/settle")
    def settle(project_id: int, task_id: int) -> ResponseReturnValue:
        body = _body("a JSON object with question and label", "question", "label")
        Decisions(service, project_id).settle(task_id, body["question"], body["label"])
        return "", HTTPStatus.NO_CONTENT

    @api.post(f"/api{TASK}/undo")
    def undo(project_id: int, task_id: int) -> ResponseReturnValue:
        question = _body("a JSON object with question", "question")["question"]
        Decisions(service, project_id).undo(task_id, question)
        return "", HTTPStatus.NO_CONTENT

    return api


def _flag(name: str) -> bool:
    value = request.args.get(name, "false").lower()
    if value not in ("", "1", "true", "0", "false"):
        raise BadRequest(f"The parameter {name} must be true or false.")
    return value not in ("0", "false")


def _body(wanted: str, *keys: str) -> dict[str, Any]:
    body = parse_json(request.get_data() or b"{}")
    if not isinstance(body, dict) or not body.keys() >= set(keys):
        raise BadRequest(f"The body must be {wanted}.")
    return body
