"""Servers on loopback, and what a model's server answers."""

import json
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psutil

from roomtone.testing import HttpAnswer


@contextmanager
def refusing():
    """The address of a port that is ours, and that takes no connection."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{unused.getsockname()[1]}"


def event_stream(*events, done="data: [DONE]\n\n"):
    body = "".join(f"data: {json.dumps(event)}\n\n" for event in events) + done
    return HttpAnswer(body.encode(), headers={"content-type": "text/event-stream"})


def chat_call(name, **arguments):
    call = {"index": 0, "id": "c1", "function": {"name": name, "arguments": json.dumps(arguments)}}
    return event_stream({"choices": [{"delta": {"tool_calls": [call]}, "finish_reason": "stop"}]})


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


@contextmanager
def endless(status, chunk, kind="text/event-stream"):
    """The address of a server whose answer is this chunk again and again, or silence."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers.get("content-length", 0)))
            self.send_response(status)
            self.send_header("content-type", kind)
            self.end_headers()
            with suppress(OSError):
                while not over.wait(0 if chunk else None):
                    self.wfile.write(chunk)

        do_GET = do_POST

        def log_message(self, *_):
            pass

    over = threading.Event()
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            over.set()
            server.shutdown()
