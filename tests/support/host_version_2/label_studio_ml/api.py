from flask import Flask, request

from .model import LabelStudioMLBase

_ROUTES = [
    ("POST", "/predict", "_predict"),
    ("POST", "/setup", "_setup"),
    ("POST", "/webhook", "webhook"),
    ("GET", "/health", "health"),
    ("GET", "/", "health"),
    ("GET", "/metrics", "metrics"),
]


def init_app(model_class, basic_auth_user=None, basic_auth_pass=None):
    assert issubclass(model_class, LabelStudioMLBase)
    app = Flask(__name__)
    for method, path, endpoint in _ROUTES:
        app.add_url_rule(path, endpoint, _answer_as_the_host, methods=[method])
    app.before_request(_read_the_body)
    return app


def _answer_as_the_host():
    return "The host's own view answered.", 500


def _read_the_body():
    request.get_data()
