"""The HTTP routes, and the guard in front of them."""

import re
from http import HTTPStatus
from typing import Any

from flask import Flask, Response, jsonify, redirect, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import BadRequest, Forbidden, HTTPException

from label_ranker import protocol
from label_ranker.admin import add_admin
from label_ranker.credentials import Credentials
from label_ranker.errors import Problem
from label_ranker.labelling.tags import UnsupportedConfig
from label_ranker.links import PROJECT_HEADER, BadExtraParams
from label_ranker.service import Service
from label_ranker.store.projects import NotConnected

# Above Label Studio's own limit on an import, whose tasks it may send on.
_MOST_BYTES = 256 * 2**20
_NOT_PLAIN = re.compile(r"[^ -~]|[<&]")
_ADMIN_PATHS = ("/admin", "/api/", "/metrics")


def create_app(service: Service) -> Flask:
    app = Flask(__name__, static_folder=None)
    backend = protocol.Protocol(service)
    protect(app, service.credentials)
    add_admin(app, service)

    @app.get("/")
    def home() -> ResponseReturnValue:
        return redirect(url_for("pages.projects"))

    @app.get("/health")
    def health() -> ResponseReturnValue:
        return {"status": "UP"}

    @app.post("/setup")
    def setup() -> ResponseReturnValue:
        return backend.setup(json_body())

    @app.post("/predict")
    def predict() -> ResponseReturnValue:
        return {"results": protocol.predict(json_body().get("tasks"))}

    @app.post("/webhook")
    def webhook() -> ResponseReturnValue:
        backend.webhook(*webhook_event())
        return {"status": "ok"}

    return app


def protect(app: Flask, credentials: Credentials) -> None:
    """Require a secret on every path but /health, and answer errors as JSON."""
    app.config["MAX_CONTENT_LENGTH"] = _MOST_BYTES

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
        return None

    # First, so that it also runs before the hooks of an app that hosts us.
    app.before_request_funcs.setdefault(None, []).insert(0, guard)
    app.register_error_handler(Problem, _explain_problem)
    app.register_error_handler(HTTPException, _explain_http_error)


def json_body() -> dict[str, Any]:
    body = request.get_json(force=True)
    if not isinstance(body, dict):
        raise BadRequest("The body must be a JSON object.")
    return body


def webhook_event() -> tuple[Any, Any]:
    """The action and the project. Our webhook names the project in a header and has no payload."""
    body = json_body()
    return body.get("action"), request.headers.get(PROJECT_HEADER) or body.get("project")


def _explain_problem(error: Problem) -> Response:
    response = jsonify(error=str(error))
    response.status_code = (
        HTTPStatus.NOT_FOUND if isinstance(error, NotConnected) else HTTPStatus.BAD_REQUEST
    )
    if isinstance(error, UnsupportedConfig | BadExtraParams):
        # Label Studio's form shows the status line and not the body.
        response.status = f"{response.status_code} {_NOT_PLAIN.sub('', str(error))[:300]}"
    return response


def _explain_http_error(error: HTTPException) -> ResponseReturnValue:
    return {"error": error.description}, error.code or HTTPStatus.INTERNAL_SERVER_ERROR
