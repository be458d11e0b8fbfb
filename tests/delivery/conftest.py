import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest


@pytest.fixture
def receiver(monkeypatch):
    """A webhook on loopback. It gives its `answers`, (status, headers) or None to hang up, then 200."""
    monkeypatch.setenv("no_proxy", "*")
    own = SimpleNamespace(answers=[], requests=[], bodies=[])

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            own.requests.append(SimpleNamespace(at=time.monotonic(), headers=self.headers))
            if answer := own.answers.pop(0) if own.answers else (200, {}):
                if answer[0] == 200:
                    own.bodies.append(body)
                self.send_response(answer[0])
                for header in answer[1].items():
                    self.send_header(*header)
                self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        own.url = f"http://127.0.0.1:{server.server_port}/hooks/s3cret"
        yield own
        server.shutdown()
