"""The admin's side of the web process: pages, a JSON API and metrics, over the CLI's own logic."""

from flask import Flask

from label_ranker.admin.actions import Actions
from label_ranker.admin.api import api_routes
from label_ranker.admin.pages import page_routes
from label_ranker.service import Service


def add_admin(app: Flask, service: Service) -> None:
    actions = Actions(service)
    app.register_blueprint(api_routes(service, actions))
    app.register_blueprint(page_routes(service, actions))
