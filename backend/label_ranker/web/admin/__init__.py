"""The admin's side of the web process: pages, a JSON API and metrics, over the CLI's own logic."""

from flask import Flask

from label_ranker.runtime.service import Service
from label_ranker.web.admin.actions import Actions
from label_ranker.web.admin.api import api_routes
from label_ranker.web.admin.pages import page_routes


def add_admin(app: Flask, service: Service) -> None:
    actions = Actions(service)
    app.register_blueprint(api_routes(service, actions))
    app.register_blueprint(page_routes(service, actions))
