"""The routes of the admin pages, and what all the pages share."""

import hmac
import re
from datetime import datetime
from http import HTTPStatus
from typing import Any

from flask import Blueprint, Response, render_template, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from werkzeug.exceptions import Forbidden, HTTPException

from label_ranker.base.credentials import Credentials
from label_ranker.base.plurals import counted
from label_ranker.base.settings import Settings
from label_ranker.errors import Problem, StorageProblem
from label_ranker.insights.status import project_status
from label_ranker.projects import pausing
from label_ranker.projects.disconnecting import start_disconnecting
from label_ranker.projects.leftovers import left_of
from label_ranker.projects.proposals import propose_disconnection
from label_ranker.runtime.service import Service
from label_ranker.web.admin.chart import Chart
from label_ranker.web.admin.options_page import add_options_page
from label_ranker.web.admin.overview import ProjectLister
from label_ranker.web.admin.page_words import field_label, in_page_words
from label_ranker.web.admin.review_page import add_review_page
from label_ranker.web.admin.routes import DOWNLOAD, PROJECT, see_page
from label_ranker.web.downloads import send_download

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; "
        "img-src 'self' data:; form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}
_UNITS = [("day", 86_400), ("hour", 3_600), ("minute", 60), ("second", 1)]


def page_routes(service: Service, lister: ProjectLister) -> Blueprint:
    """Make the routes under /admin."""
    pages = Blueprint("pages", __name__, "static", template_folder="templates", url_prefix="/admin")
    _add_conventions(pages, service.credentials, service.settings)
    add_options_page(pages, service)
    add_review_page(pages, service)
    store = service.store

    @pages.get("", strict_slashes=False)
    def projects() -> ResponseReturnValue:
        return render_template("projects.html", overview=lister.overview())

    @pages.get(PROJECT)
    def project(project_id: int) -> ResponseReturnValue:
        if store.projects.find(project_id) is None:
            return render_template(
                "not_connected.html", project_id=project_id, left=left_of(service, project_id)
            ), HTTPStatus.NOT_FOUND
        status = project_status(store, service.shared, project_id)
        return render_template("project.html", status=status, chart_of=Chart)

    @pages.get(DOWNLOAD)
    def download(project_id: int, name: str) -> ResponseReturnValue:
        return send_download(service.folder, project_id, name, predict="predict" in request.args)

    @pages.route(f"{PROJECT}/disconnect", methods=["GET", "POST"])
    def disconnect(project_id: int) -> ResponseReturnValue:
        purge = "purge" in (request.form if request.method == "POST" else request.args)
        proposal = propose_disconnection(service, project_id, purge=purge)
        if request.method == "GET":
            return render_template(
                "disconnect.html", project_id=project_id, proposal=proposal, purge=purge
            )
        start_disconnecting(service, project_id, purge=purge)
        return see_page("projects")

    @pages.post(f"{PROJECT}/pause")
    def pause(project_id: int) -> ResponseReturnValue:
        pausing.pause(service, project_id)
        return see_page("project", project_id=project_id)

    @pages.post(f"{PROJECT}/retrain")
    def retrain(project_id: int) -> ResponseReturnValue:
        service.request_retrain(project_id)
        return see_page("project", project_id=project_id)

    return pages


def _add_conventions(pages: Blueprint, credentials: Credentials, settings: Settings) -> None:
    """Add the forms' token, the headers, errors as pages, and the templates' helpers."""
    # A browser sends a remembered password with any site's form, but no other site can read this.
    token = hmac.new(
        credentials.admin.header.encode(), credentials.backend.header.encode(), "sha256"
    ).hexdigest()

    @pages.before_request
    def check_token() -> None:
        if request.method == "POST" and not hmac.compare_digest(
            request.form.get("token", "").encode(), token.encode()
        ):
            raise Forbidden(
                "This form did not come from the admin page. Load that again, and retry."
            )

    @pages.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        if request.endpoint != "pages.image" or response.status_code != HTTPStatus.OK:
            response.headers["Cache-Control"] = "no-store"
        return response

    @pages.errorhandler(Problem)
    @pages.errorhandler(HTTPException)
    def explain(error: Exception) -> ResponseReturnValue:
        page = render_template("problem.html", problem=getattr(error, "description", error))
        if isinstance(error, StorageProblem):
            return page, HTTPStatus.SERVICE_UNAVAILABLE
        return page, getattr(error, "code", HTTPStatus.BAD_REQUEST)

    @pages.context_processor
    def helpers() -> dict[str, Any]:
        link = settings.label_studio_link or settings.label_studio_url
        return {"token": token, "label_studio": link}

    pages.add_app_template_filter(_ago, "ago")
    pages.add_app_template_filter(_breakable, "breakable")
    for text_filter in (counted, field_label, in_page_words):
        pages.add_app_template_filter(text_filter)
    pages.add_app_template_filter("{:,}".format, "number")
    pages.add_app_template_filter("{:.0%}".format, "percent")


def _breakable(text: str) -> Markup:
    """Let a line break between the words of a name such as card_not_working."""
    return Markup("<wbr>").join(re.split(r"(?<=[_/])", text))


def _ago(time: str) -> str:
    seconds = int(datetime.now().timestamp() - datetime.fromisoformat(time).timestamp())
    for unit, length in _UNITS:
        if seconds >= 2 * length:
            return f"{counted(seconds // length, unit)} ago"
    return "just now"
