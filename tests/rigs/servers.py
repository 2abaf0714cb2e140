"""A loopback HTTP server that answers from a script, and remembers what it was asked."""

import json
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psutil


@dataclass
class Answer:
    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Asked:
    path: str
    headers: object
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.server.asked.append(Asked(self.path, self.headers, body))
        answers = self.server.answers
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        self.send_response(answer.status)
        for name, value in {"content-length": len(answer.body), **answer.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(answer.body)

    do_POST = do_GET

    def log_message(self, *_):
        pass


@contextmanager
def serving(*answers):
    """Gives the answers in order, and the last one for ever."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.answers, server.asked = list(answers), []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextmanager
def refusing():
    """The address of a port that is ours, and that takes no connection."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{unused.getsockname()[1]}"


def event_stream(*events, done="data: [DONE]\n\n"):
    body = "".join(f"data: {json.dumps(event)}\n\n" for event in events) + done
    return Answer(body.encode(), headers={"content-type": "text/event-stream"})


def chat_call(name, **arguments):
    call = {"index": 0, "id": "c1", "function": {"name": name, "arguments": json.dumps(arguments)}}
    return event_stream({"choices": [{"delta": {"tool_calls": [call]}, "finish_reason": "stop"}]})


def json_answer(value, status=200, **headers):
    return Answer(json.dumps(value).encode(), status, headers)


def chat_answer(text):
    return event_stream({"choices": [{"delta": {"content": text}, "finish_reason": "stop"}]})


@contextmanager
def program_serving(*arguments):
    """Runs a Python program whose arguments hold {port}, until it listens there."""
    with refusing() as address:
        port = int(address.rpartition(":")[2])
    command = [sys.executable, *(str(argument).format(port=port) for argument in arguments)]
    with subprocess.Popen(command) as program:
        try:
            while not any(
                s.status == "LISTEN" for s in psutil.Process(program.pid).net_connections()
            ):
                assert program.poll() is None
                time.sleep(0.1)
            yield port
        finally:
            program.kill()
