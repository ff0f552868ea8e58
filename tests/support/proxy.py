"""Stands between the backend and the real Label Studio, to log calls and inject faults."""

import threading
import time
from collections.abc import Callable
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import requests


@dataclass
class Fault:
    """Strikes once, at the first call that `matches`, and that call gets no answer."""

    matches: Callable[[str], bool]
    is_applied: bool
    strike: Callable[[], object]


@dataclass
class Proxy:
    url: str = ""
    calls: list[str] = field(default_factory=list)
    tasks_read: int = 0
    faults: list[Fault] = field(default_factory=list)
    # The status that a call gets in place of its answer, if any.
    refusal: Callable[[str], int | None] = lambda _call: None
    seconds_for: Callable[[str], float] = lambda _call: 0
    is_open: threading.Event = field(default_factory=threading.Event)

    def reset(self):
        self.is_open.set()
        vars(self).update(vars(Proxy(url=self.url, is_open=self.is_open)))

    def count(self, start):
        return sum(call.startswith(start) for call in self.calls)

    def fail_next(self, start, *, is_applied=True, strike=lambda: None):
        self.faults.append(Fault(lambda call: call.startswith(start), is_applied, strike))


@contextmanager
def proxy_to(target):
    proxy, choosing = Proxy(), threading.Lock()
    proxy.is_open.set()

    class Handler(BaseHTTPRequestHandler):
        def forward(self):
            call = f"{self.command} {self.path}"
            proxy.calls.append(call)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            proxy.is_open.wait()
            time.sleep(proxy.seconds_for(call))
            if status := proxy.refusal(call):
                return self.answer(status, b"{}")
            with choosing:
                if fault := next((each for each in proxy.faults if each.matches(call)), None):
                    if fault.is_applied:
                        self.ask(body)
                    fault.strike()
                    proxy.faults.remove(fault)
                    return self.answer(504, b"")
            answer = self.ask(body)
            if call.startswith("GET /api/tasks/?") and answer.ok:
                proxy.tasks_read += len(answer.json()["tasks"])
            return self.answer(answer.status_code, answer.content)

        def ask(self, body):
            return requests.request(
                self.command, target + self.path, data=body, headers=dict(self.headers), timeout=300
            )

        def answer(self, status, content):
            with suppress(ConnectionError):  # The caller may have been killed.
                self.send_response(status)
                self.end_headers()
                self.wfile.write(content)

        do_GET = do_POST = do_PATCH = do_DELETE = forward

        def log_message(self, *_arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        proxy.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.is_open.set()
            server.shutdown()
