"""The loopback API's listener, and the guard in front of every route."""

import logging
import secrets
import socket
from collections.abc import Callable
from typing import Any, cast

import hypercorn.trio
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

log = logging.getLogger(__name__)

API = "/api"
LARGEST_BODY = 1 << 20
SUBPROTOCOL = "roomtone"
STALLED_MS = 5000

_POLICY = [
    "default-src 'self'",
    "img-src 'self' blob: data:",
    "frame-src 127.0.0.1:* localhost:*",
    "frame-ancestors 'none'",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",  # The browser itself then refuses text as markup.
]
# A response that sets one of these keeps its own.
_DEFAULT_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """Any web page can send requests to loopback, so each must prove that it is the owner's.

    Only the static pages, which are all outside /api, can be had without the token.
    """

    def __init__(self, app: ASGIApp, port: int, token: str) -> None:
        self._app = app
        self._hosts = {f"127.0.0.1:{port}", f"localhost:{port}"}
        self._origins = {f"http://{host}" for host in self._hosts}
        self._token = token.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_completed(message: Message) -> None:
            _complete(message, scope)
            await send(message)

        app = self._app
        if scope["type"] != "lifespan" and (refusal := self._refusal(scope)):
            status, detail = refusal
            # The body is left unread, so the connection cannot carry another request.
            app = JSONResponse({"detail": detail}, status, {"Connection": "close"})
        await app(scope, receive, send_completed)

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        headers = Headers(scope=scope)
        if headers.get("host") not in self._hosts:
            return 403, "The Host header must name this loopback port."
        if "origin" in headers and headers["origin"] not in self._origins:
            return 403, "Requests from other origins are refused."
        if not (_is_for_a_page(scope) or self._has_token(scope)):
            return 401, "The token is missing or wrong."
        if "transfer-encoding" in headers:
            return 411, "A body needs a Content-Length."
        if int(headers.get("content-length", 0)) > LARGEST_BODY:
            return 413, "The body is over the limit of 1 MiB."
        return None

    def _has_token(self, scope: Scope) -> bool:
        # A browser's WebSocket can set no header but its subprotocols. A cookie would not do: it
        # is sent to every port of the host.
        offers = [(b"bearer.", name) for name in scope.get("subprotocols", ())]
        offers.append((b"Bearer ", Headers(scope=scope).get("authorization", "")))
        return any(
            secrets.compare_digest(offer.encode(), prefix + self._token) for prefix, offer in offers
        )


def _is_for_a_page(scope: Scope) -> bool:
    return scope.get("method") in {"GET", "HEAD"} and not scope["path"].startswith(API)


def _complete(message: Message, scope: Scope) -> None:
    """Add what every answer needs, so that no route can forget it."""
    if message["type"] == "http.response.start":
        message.setdefault("headers", [])
        headers = MutableHeaders(scope=message)
        for name, value in _DEFAULT_HEADERS.items():
            headers.setdefault(name, value)
        headers.setdefault("Cache-Control", "no-cache" if _is_for_a_page(scope) else "no-store")
    elif message["type"] == "websocket.accept" and SUBPROTOCOL in scope["subprotocols"]:
        message["subprotocol"] = message.get("subprotocol") or SUBPROTOCOL


def bind(port: int, warn: Callable[[str], None]) -> socket.socket:
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        # Commands find the port in a file, so any other serves as well.
        warn(f"Port {port} cannot be used ({error.strerror}), so the API is on another.")
        listener = socket.create_server(("127.0.0.1", 0))
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        # hypercorn cannot cancel a write, so a client that stopped reading would hold up the exit.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, STALLED_MS)
    return listener


async def serve(api: ASGIApp, listener: socket.socket, token: str) -> None:
    """Serve until cancelled. `listener` stays open, so that a restart keeps its port."""
    config = hypercorn.Config()
    config.websocket_max_message_size = LARGEST_BODY
    config.bind = [f"fd://{listener.dup().detach()}"]
    config.errorlog = log
    config.include_server_header = False
    await hypercorn.trio.serve(cast(Any, Guard(api, listener.getsockname()[1], token)), config)
