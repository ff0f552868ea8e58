"""The web process when label-studio-ml is the host: its app around our model.

It uses only what version 2 and 1.0.9 of the host have in common.
"""

import sys
from functools import cache
from typing import Any

from flask import Flask
from flask.typing import ResponseReturnValue
from label_studio_ml.api import init_app
from label_studio_ml.model import LabelStudioMLBase
from werkzeug.exceptions import NotFound

from label_ranker.base.settings import load_settings
from label_ranker.runtime.service import Service
from label_ranker.runtime.supervisor import start_child_process
from label_ranker.web import protocol
from label_ranker.web.admin import add_admin
from label_ranker.web.app import json_body, protect, webhook_event
from label_ranker.web.server import WebServer


class LabelRanker(LabelStudioMLBase):  # type: ignore[misc]
    """Holds no state, as a host may build one per request. The signatures are version 2's."""

    def predict(self, tasks: Any, context: Any = None, **kwargs: Any) -> list[list[Any]]:
        return protocol.predict(tasks)

    def fit(self, event: Any, data: dict[str, Any], **kwargs: Any) -> None:
        """Hand "Start Training", or any other event, to the worker."""
        _backend().webhook(event, data.get("project"))


class PluginServer(WebServer):
    def load(self) -> Flask:
        return hosted_app(self._service)


def hosted_app(service: Service) -> Flask:
    app: Flask = init_app(LabelRanker)
    model = LabelRanker()

    def health() -> ResponseReturnValue:
        return {"status": "UP"}

    def setup() -> ResponseReturnValue:
        # The host's view cannot refuse a config or extra params with a reason.
        return _backend().setup(json_body())

    def predict() -> ResponseReturnValue:
        return {"results": model.predict(json_body().get("tasks"))}

    def webhook() -> ResponseReturnValue:
        # The host's view needs the payload, which our webhook leaves out.
        event, project = webhook_event()
        model.fit(event, {"project": project})
        return {"status": "ok"}

    # The host's own views and error handlers reply with tracebacks and paths.
    views = {"health": health, "_setup": setup, "_predict": predict, "webhook": webhook}
    app.view_functions = {name: views.get(name, _not_served) for name in app.view_functions}
    app.error_handler_spec.clear()
    # Its hook reads the whole body, even of a health check that needs no secret.
    app.before_request_funcs.clear()
    protect(app, service.credentials)
    add_admin(app, service)
    # The host has an earlier route for this path.
    app.view_functions["metrics"] = app.view_functions["api.metrics"]
    return app


def _not_served(**_path_parts: str) -> ResponseReturnValue:
    raise NotFound


@cache
def _backend() -> protocol.Protocol:
    return protocol.Protocol(Service(load_settings()))


if __name__ == "__main__":
    PluginServer(start_child_process(), bind=sys.argv[1]).run()
