"""The Flask app: the routes that Label Studio calls, and the guard in front of all routes."""

import re
from collections.abc import Callable
from http import HTTPStatus
from typing import Any

from flask import Flask, Response, jsonify, redirect, request, url_for
from flask.typing import ResponseReturnValue, RouteCallable
from werkzeug.exceptions import BadRequest, Forbidden, HTTPException, RequestEntityTooLarge

from label_ranker.base import limits
from label_ranker.base.credentials import Credentials
from label_ranker.errors import Problem, StorageProblem
from label_ranker.labelling.tags import UnsupportedConfig
from label_ranker.options.extra_params import BadExtraParams
from label_ranker.projects.registration import PROJECT_HEADER
from label_ranker.runtime.service import Service
from label_ranker.store.projects import NotConnected
from label_ranker.web import protocol, start_training
from label_ranker.web.admin import add_admin

_MOST_BYTES = {
    "/webhook": limits.MOST_BYTES_WITH_TASKS,
    "/predict": limits.MOST_BYTES_WITH_TASKS,
    "/setup": limits.MOST_SETUP_BYTES,
}
# All that we read of a body with tasks.
_ENVELOPE = ("action", "project", "id", "tasks", start_training.SETTING)
_NOT_PLAIN = re.compile(r"[^ -~]|[<&]")
_STATUS_OF = {NotConnected: HTTPStatus.NOT_FOUND, StorageProblem: HTTPStatus.SERVICE_UNAVAILABLE}
_ADMIN_PATHS = ("/admin", "/api/", "/metrics")


def create_app(service: Service) -> Flask:
    """Make the app that `label-ranker serve` runs."""
    app, backend = Flask(__name__, static_folder=None), protocol.MlBackend(service)
    protect(app, service.credentials)
    add_admin(app, service)
    app.add_url_rule("/", "home", lambda: redirect(url_for("pages.projects")))
    for name, view in protocol_views(backend.setup, backend).items():
        app.add_url_rule(f"/{name}", name, view, methods=["GET" if name == "health" else "POST"])
    return app


def protocol_views(setup: Callable[[Any], Any], model: Any) -> dict[str, RouteCallable]:
    """Make the views that Label Studio calls, by path. `model` has `predict` and `fit`."""

    def webhook() -> ResponseReturnValue:
        event, project = _webhook_event()
        model.fit(event, {"project": project})
        return {"status": "ok"}

    return {
        "health": lambda: {"status": "UP"},
        "setup": lambda: setup(_json_body()),
        "predict": lambda: {"results": model.predict(_json_body().get("tasks"))},
        "webhook": webhook,
    }


def protect(app: Flask, credentials: Credentials) -> None:
    """Require a secret on every path but /health, limit bodies, and answer errors as JSON."""
    # Even with FLASK_DEBUG set, an error's text goes only to the log.
    app.config["PROPAGATE_EXCEPTIONS"] = False

    def guard() -> ResponseReturnValue | None:
        if request.path == "/health":
            return None
        is_admin = request.path == "/" or request.path.startswith(_ADMIN_PATHS)
        login = credentials.admin if is_admin else credentials.backend
        if not login.accepts(request.headers.get("Authorization", "")):
            message = "Wrong or missing login. `label-ranker credentials` prints it."
            challenge = {"WWW-Authenticate": 'Basic realm="label-ranker"'}
            return {"error": message}, HTTPStatus.UNAUTHORIZED, challenge
        # A browser that remembers the password would send it along with another site's form.
        # The pages' own forms carry a token.
        if (
            request.method == "POST"
            and "Origin" in request.headers
            and request.blueprint != "pages"
        ):
            raise Forbidden("Web pages may not call this API.")
        _limit_body()
        return None

    # First, so that it also runs before the hooks of an app that hosts us.
    app.before_request_funcs.setdefault(None, []).insert(0, guard)
    app.register_error_handler(Problem, _explain_problem)
    app.register_error_handler(HTTPException, _explain_http_error)


def _json_body() -> dict[str, Any]:
    only = None if request.path == "/setup" else _ENVELOPE
    body = limits.parse_json(request.get_data(), only=only)
    if not isinstance(body, dict):
        raise BadRequest("The body must be a JSON object.")
    return body


def _webhook_event() -> tuple[Any, Any]:
    """Read the action and the project. Our webhook has no payload, and names it in a header."""
    project = request.headers.get(PROJECT_HEADER)
    if project and (request.content_length or 0) > limits.MOST_OTHER_BYTES:
        # Someone switched the payload on. Left unread, it would fail the sender's write.
        while request.stream.read(limits.MB):
            pass
        return None, project
    body = _json_body()
    return body.get("action"), project or body.get("project")


def _limit_body() -> None:
    most = _MOST_BYTES.get(request.path, limits.MOST_OTHER_BYTES)
    # Werkzeug cuts a chunked body off at its maximum, so one more byte shows that it was too long.
    request.max_content_length = most + 1
    if (request.content_length or len(request.get_data())) > most:
        size = f"{most // limits.MB} MB" if most >= limits.MB else f"{most // limits.KB} KB"
        raise RequestEntityTooLarge(f"The request's body is over the limit of {size}.")


def _explain_problem(error: Problem) -> Response:
    # It may name our database's host, which is not for everyone with Label Studio's secret.
    is_private = isinstance(error, StorageProblem) and not request.path.startswith(_ADMIN_PATHS)
    response = jsonify(error="The backend's storage is failing." if is_private else str(error))
    response.status_code = _STATUS_OF.get(type(error), HTTPStatus.BAD_REQUEST)
    if isinstance(error, UnsupportedConfig | BadExtraParams):
        # Label Studio's form shows the status line and not the body.
        response.status = f"{response.status_code} {_NOT_PLAIN.sub('', str(error))[:300]}"
    return response


def _explain_http_error(error: HTTPException) -> ResponseReturnValue:
    return {"error": error.description}, error.code or HTTPStatus.INTERNAL_SERVER_ERROR
