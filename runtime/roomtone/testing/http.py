"""A stand-in for a web service: a loopback server that answers from a script."""

import json
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self


@dataclass
class HttpAnswer:
    body: bytes = b""
    status: int = 200
    headers: Mapping[str, object] = field(default_factory=dict)

    @classmethod
    def json(cls, value: object, status: int = 200, **headers: object) -> Self:
        return cls(json.dumps(value).encode(), status, headers)


@dataclass
class HttpRequest:
    method: str
    path: str
    headers: Message
    body: bytes

    @property
    def json(self) -> Any:
        return json.loads(self.body)


class StandInServer(ThreadingHTTPServer):
    def __init__(self, answers: list[HttpAnswer]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answers = answers
        self.asked: list[HttpRequest] = []
        self.url = f"http://127.0.0.1:{self.server_port}"


class _Handler(BaseHTTPRequestHandler):
    server: StandInServer

    def _answer(self) -> None:
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.server.asked.append(HttpRequest(self.command, self.path, self.headers, body))
        answers = self.server.answers
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        self.send_response(answer.status)
        for name, value in {"content-length": len(answer.body), **answer.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(answer.body)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = _answer

    def log_message(self, *_: object, **__: object) -> None:
        pass


@contextmanager
def serve_http(*answers: HttpAnswer) -> Iterator[StandInServer]:
    """Gives the answers in order, and the last one for ever."""
    with StandInServer(list(answers)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
