"""The admin's side of the web process: pages, a JSON API and metrics."""

from flask import Flask

from label_ranker.runtime.service import Service
from label_ranker.web.admin.api import api_routes
from label_ranker.web.admin.overview import ProjectLister
from label_ranker.web.admin.pages import page_routes


def add_admin(app: Flask, service: Service) -> None:
    """Add the routes under /admin, /api and /metrics."""
    lister = ProjectLister(service)
    app.register_blueprint(api_routes(service, lister))
    app.register_blueprint(page_routes(service, lister))
