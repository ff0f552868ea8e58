"""The web process: gunicorn around the Flask app."""

import sys
from collections.abc import Callable

from flask import Flask
from gunicorn.app.base import BaseApplication

from label_ranker.runtime.service import Service
from label_ranker.runtime.supervisor import report_started, start_child_process
from label_ranker.web.app import create_app


class WebServer(BaseApplication):  # type: ignore[misc]
    """Serves the app that `make_app` builds, once gunicorn has forked its one worker."""

    def __init__(self, make_app: Callable[[Service], Flask], service: Service, bind: str) -> None:
        self._make_app, self._service, self._bind = make_app, service, bind
        super().__init__()

    def load_config(self) -> None:
        """Set gunicorn's options. Requests mostly wait, so one process with threads is enough."""
        options = {
            "bind": self._bind,
            "worker_class": "gthread",
            "threads": 8,
            "graceful_timeout": 2,
            "loglevel": "warning",
            "control_socket_disable": True,
            "post_worker_init": lambda _worker: report_started(),
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        """Build the app, in the worker process."""
        return self._make_app(self._service)


if __name__ == "__main__":
    WebServer(create_app, start_child_process(), bind=sys.argv[1]).run()
