"""The loopback API's listener, and the guard in front of every route."""

import logging
import secrets
import socket
from collections.abc import Callable
from typing import Any, cast

import hypercorn.trio
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

log = logging.getLogger(__name__)

LARGEST_BODY = 1 << 20


class Guard:
    """Any web page can send requests to loopback, so each must prove that it is the owner's."""

    def __init__(self, app: ASGIApp, port: int, token: str) -> None:
        self._app = app
        self._hosts = {f"127.0.0.1:{port}", f"localhost:{port}"}
        self._origins = {f"http://{host}" for host in self._hosts}
        self._authorization = f"Bearer {token}".encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan" and (refusal := self._refusal(Headers(scope=scope))):
            status, detail = refusal
            # The body is left unread, so the connection cannot carry another request.
            response = JSONResponse({"detail": detail}, status, {"Connection": "close"})
            await response(scope, receive, send)
        else:
            await self._app(scope, receive, send)

    def _refusal(self, headers: Headers) -> tuple[int, str] | None:
        if headers.get("host") not in self._hosts:
            return 403, "The Host header must name this loopback port."
        if "origin" in headers and headers["origin"] not in self._origins:
            return 403, "Requests from other origins are refused."
        if not secrets.compare_digest(
            headers.get("authorization", "").encode(), self._authorization
        ):
            return 401, "The token is missing or wrong."
        if "transfer-encoding" in headers:
            return 411, "A body needs a Content-Length."
        if int(headers.get("content-length", 0)) > LARGEST_BODY:
            return 413, "The body is over the limit of 1 MiB."
        return None


def bind(port: int, warn: Callable[[str], None]) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        # Commands find the port in a file, so any other serves as well.
        warn(f"Port {port} cannot be used ({error.strerror}), so the API is on another.")
        return socket.create_server(("127.0.0.1", 0))


async def serve(api: ASGIApp, listener: socket.socket, token: str) -> None:
    """Serve until cancelled. `listener` stays open, so that a restart keeps its port."""
    config = hypercorn.Config()
    config.bind = [f"fd://{listener.dup().detach()}"]
    config.errorlog = log
    config.include_server_header = False
    await hypercorn.trio.serve(cast(Any, Guard(api, listener.getsockname()[1], token)), config)
