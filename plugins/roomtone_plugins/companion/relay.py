"""The loopback WebSocket listener, and its checks of who is calling."""

import json
import logging
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from http import HTTPStatus
from typing import Protocol

import trio
from pydantic import BaseModel, ValidationError
from websockets import ConnectionClosed, Request, Response
from websockets.trio.server import ServerConnection, serve

from roomtone_plugins.companion.link import REFUSED, Link
from roomtone_plugins.companion.pairing import EXTENSION_ORIGIN, Pairing

PROTOCOL = 1
HANDSHAKE_SECONDS = 10
CLOSE_SECONDS = 2
LARGEST_MESSAGE = 12_000_000
"""Room for a screenshot in base64."""

log = logging.getLogger(__name__)
log.setLevel(logging.WARNING)  # Below this the library logs each frame, and so what pages say.


class Owner(Protocol):
    @property
    def console_port(self) -> int | None: ...

    def pairing(self) -> Pairing: ...

    def note_refusal(self, reason: str) -> None: ...

    async def attend(self, link: Link) -> None: ...


class _Hello(BaseModel):
    protocol: int
    proof: str
    challenge: str


class Relay:
    def __init__(self, owner: Owner) -> None:
        self._owner = owner

    @asynccontextmanager
    async def listening(self, port: int) -> AsyncIterator[None]:
        """The port is bound when the block begins, and free when it has ended."""
        (listener,) = await trio.open_tcp_listeners(port, host="127.0.0.1")
        with listener.socket:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._serve, listener)
                yield
                nursery.cancel_scope.cancel()

    async def _serve(self, listener: trio.SocketListener) -> None:
        await serve(
            self._receive,
            listeners=[listener],
            process_request=self._check_origin,
            compression=None,
            server_header=None,
            close_timeout=CLOSE_SECONDS,
            max_size=LARGEST_MESSAGE,
            logger=log,
        )

    def _check_origin(self, connection: ServerConnection, request: Request) -> Response | None:
        """Any web page can open a socket to loopback, but none can choose its Origin."""
        if request.headers.get_all("Origin") == [EXTENSION_ORIGIN]:
            return None
        self._owner.note_refusal("wrong_origin")
        return connection.respond(HTTPStatus.FORBIDDEN, "wrong_origin\n")

    async def _receive(self, connection: ServerConnection) -> None:
        with suppress(ConnectionClosed, trio.TooSlowError):
            with trio.fail_after(HANDSHAKE_SECONDS):
                refusal = await self._shake_hands(connection)
            if refusal:
                self._owner.note_refusal(refusal)
                await connection.aclose(REFUSED, refusal)
            else:
                await self._owner.attend(Link(connection))

    async def _shake_hands(self, connection: ServerConnection) -> str | None:
        """Each side proves that it holds the secret. Returns why the caller is refused."""
        challenge = secrets.token_hex(16)
        await connection.send(json.dumps({"challenge": challenge}))
        try:
            hello = _Hello.model_validate_json(await connection.recv())
        except ValidationError:
            return "protocol_mismatch"
        if hello.protocol != PROTOCOL:
            return "protocol_mismatch"
        pairing = self._owner.pairing()
        if not pairing.is_proof(hello.proof, "extension", challenge):
            return "wrong_secret"
        welcome = {
            "proof": pairing.proof("relay", hello.challenge),
            "console_port": self._owner.console_port,
        }
        await connection.send(json.dumps(welcome))
        return None
