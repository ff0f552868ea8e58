"""Stands between the backend and the real Label Studio, to log calls and inject faults."""

import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import requests


@dataclass
class Proxy:
    url: str = ""
    calls: list[str] = field(default_factory=list)
    # The next call that starts with each of these is applied, but its answer is lost.
    lose_answer_to: list[str] = field(default_factory=list)
    is_down: bool = False
    is_open: threading.Event = field(default_factory=threading.Event)

    def count(self, start):
        return sum(call.startswith(start) for call in self.calls)


@contextmanager
def proxy_to(target):
    proxy = Proxy()
    proxy.is_open.set()

    class Handler(BaseHTTPRequestHandler):
        def forward(self):
            call = f"{self.command} {self.path}"
            proxy.calls.append(call)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            proxy.is_open.wait()
            if proxy.is_down:
                return self.send_error(503)
            answer = requests.request(
                self.command, target + self.path, data=body, headers=dict(self.headers), timeout=300
            )
            for start in proxy.lose_answer_to:
                if call.startswith(start):
                    proxy.lose_answer_to.remove(start)
                    return self.send_error(504)
            self.send_response(answer.status_code)
            self.end_headers()
            return self.wfile.write(answer.content)

        do_GET = do_POST = do_PATCH = do_DELETE = forward

        def log_message(self, *_arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        proxy.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.is_open.set()
            server.shutdown()
