"""Where our token goes, against small servers that misbehave."""

import threading
import time
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from unittest.mock import Mock

import pytest
from werkzeug import Request, Response
from werkzeug.serving import make_server

from label_ranker.errors import Problem
from label_ranker.label_studio.session import Session


@pytest.fixture
def serve():
    with ExitStack() as stack:

        def start(answer):
            server = make_server("127.0.0.1", 0, Request.application(answer))
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            stack.callback(server.shutdown)
            return f"http://127.0.0.1:{server.port}"

        yield start


@pytest.mark.parametrize("token", ["legacy", "a.personal.token"])
def test_a_redirect_is_not_followed(serve, token):
    seen = []
    elsewhere = serve(lambda request: seen.append(request) or Response("{}"))
    url = serve(lambda _request: Response(status=307, headers={"Location": elsewhere}))

    with pytest.raises(Problem, match="LABEL_STUDIO_URL"):
        Session(url, token).request("GET", "/api/projects/")
    assert seen == []


def test_an_error_that_echoes_the_token_is_cleaned(serve):
    url = serve(lambda r: Response(f'{{"detail": "bad {r.headers["Authorization"]}"}}', 400))
    with pytest.raises(Problem, match=r"bad Token \[token\]"):
        Session(url, "hunter2").request("GET", "/api/projects/")


def test_an_access_token_is_reused_and_refreshed_when_it_expires(serve):
    issued = []

    def answer(request):
        if request.path == "/api/token/refresh/":
            issued.append(f"access{len(issued)}")
            return Response(f'{{"access": "{issued[-1]}"}}')
        return Response("{}", 200 if request.headers["Authorization"].endswith(issued[-1]) else 401)

    session = Session(serve(answer), "a.personal.token")
    session.request("GET", "/a")
    session.request("GET", "/b")
    assert len(issued) == 1
    issued.append("expired meanwhile")

    assert session.request("POST", "/c") == {}
    assert len(issued) == 3


def test_the_time_is_label_studios_and_not_ours(serve, monkeypatch):
    session = Session(serve(lambda _request: Response("{}")), "legacy")
    ours = time.time() + 7_200
    monkeypatch.setattr(
        "label_ranker.label_studio.session.time", Mock(wraps=time, time=lambda: ours)
    )

    theirs = session.now()

    assert timedelta(0) <= datetime.now(UTC) - theirs < timedelta(seconds=3)


def test_a_post_is_never_repeated(serve):
    calls = []
    url = serve(lambda request: calls.append(request.method) or Response(status=500))
    with pytest.raises(Problem, match="answered 500"):
        Session(url, "legacy").request("POST", "/api/predictions/")
    assert calls == ["POST"]
