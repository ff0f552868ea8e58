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
from label_ranker.web.app import protect, protocol_views
from label_ranker.web.server import WebServer


class LabelRanker(LabelStudioMLBase):  # type: ignore[misc]
    """The model that the host runs. It holds no state, as a host may build one per request."""

    def predict(self, tasks: Any, context: Any = None, **kwargs: Any) -> list[list[Any]]:
        """Give no prediction for any task, as the worker publishes the order."""
        return _backend().predict(tasks)

    def fit(self, event: Any, data: dict[str, Any], **kwargs: Any) -> None:
        """Hand "Start Training", or any other event, to the worker."""
        _backend().fit(event, data)


def hosted_app(service: Service) -> Flask:
    """Make the host's app, with our views, our guard and the admin pages."""
    app: Flask = init_app(LabelRanker)
    # The host's own views and error handlers reply with tracebacks and paths. Its /setup also
    # cannot refuse a config with a reason, and its /webhook needs a payload, which ours leaves out.
    views = protocol_views(_backend().setup, LabelRanker())
    app.view_functions = {n: views.get(n.lstrip("_"), _not_served) for n in app.view_functions}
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
def _backend() -> protocol.MlBackend:
    return protocol.MlBackend(Service(load_settings()))


if __name__ == "__main__":
    WebServer(hosted_app, start_child_process(), bind=sys.argv[1]).run()
