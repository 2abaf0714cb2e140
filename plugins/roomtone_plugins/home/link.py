"""One WebSocket to Home Assistant: signing in, requests and their results, and events."""

import json
import ssl
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from itertools import count
from typing import Any

import trio
from websockets import ConnectionClosed, InvalidHandshake, WebSocketException
from websockets.trio.client import ClientConnection, connect

from roomtone import Changes, RoomtoneError, is_loopback, root_cause

OPEN_SECONDS = 5
ANSWER_SECONDS = 10
LARGEST_MESSAGE = 50_000_000
LOST = "I've lost the connection to Home Assistant."

Listener = Callable[[Any], None]


class WrongTokenError(RoomtoneError):
    def __init__(self) -> None:
        super().__init__(
            "Home Assistant refused the token. Make a new one on your profile's Security page."
        )


class RefusedError(RoomtoneError):
    """Home Assistant answered a request with an error."""

    def __init__(self, code: str, message: str) -> None:
        self.code, self.reason = code, message.removeprefix("Validation error: ")[:200].rstrip(".")
        super().__init__(f"Home Assistant refused: {self.reason}.")


class NoAnswerError(RoomtoneError):
    """The request may have arrived, or it may not."""


class _Direct(connect):
    def process_redirect(self, exc: Exception) -> Exception:
        return exc  # The token goes only to the address that the user gave.


class Link:
    def __init__(self, socket: ClientConnection) -> None:
        self._socket = socket
        self._numbers = count(1)
        self._sending = trio.StrictFIFOLock()  # The numbers must arrive in order.
        self._results: dict[int, Any] = {}
        self._listeners: dict[int, Listener] = {}
        self._changes = Changes()
        self._closed = False

    async def request(self, kind: str, listener: Listener | None = None, **fields: object) -> Any:
        """A subscription's events go to `listener`."""
        number = 0
        try:
            with trio.fail_after(ANSWER_SECONDS):
                async with self._sending:
                    self._results[number := next(self._numbers)] = None
                    if listener:
                        self._listeners[number] = listener
                    # Half a frame would spoil the connection for everyone.
                    with trio.fail_after(ANSWER_SECONDS, shield=True):
                        await self._socket.send(json.dumps({"id": number, "type": kind, **fields}))
                await self._changes.until(lambda: self._results[number] or self._closed)
        except trio.TooSlowError:
            raise NoAnswerError("Home Assistant is not answering.") from None
        except ConnectionClosed:
            raise NoAnswerError(LOST) from None
        finally:
            answer = self._results.pop(number, None)
        if answer is None:
            raise NoAnswerError(LOST)
        if error := answer.get("error"):
            raise RefusedError(str(error.get("code")), str(error.get("message")))
        return answer.get("result")

    async def read(self) -> None:
        try:
            while True:
                message = json.loads(await self._socket.recv())
                if message["type"] == "event":
                    self._listeners[message["id"]](message["event"])
                elif message["id"] in self._results:
                    self._results[message["id"]] = message
                    self._changes.announce()
        finally:
            self._closed = True
            self._changes.announce()


@asynccontextmanager
async def open_link(url: str, token: str) -> AsyncIterator[Link]:
    """Any failure, within the block too, ends it with a `RoomtoneError`."""
    title = f"Home Assistant at {url.partition('://')[2]}"
    is_secure = url.startswith("https")
    try:
        async with _Direct(
            f"ws{url.removeprefix('http')}/api/websocket",
            ssl=await trio.to_thread.run_sync(ssl.create_default_context) if is_secure else None,
            proxy=None if is_loopback(url) else True,
            open_timeout=OPEN_SECONDS,
            close_timeout=1,
            max_size=LARGEST_MESSAGE,
        ) as socket:
            await _sign_in(socket, token)
            async with trio.open_nursery() as nursery:
                nursery.start_soon((link := Link(socket)).read)
                yield link
                nursery.cancel_scope.cancel()
    except Exception as error:
        match cause := root_cause(error):
            case RoomtoneError():
                raise cause from None
            case ConnectionClosed():
                problem = LOST
            case _ if isinstance(cause.__cause__, ssl.SSLCertVerificationError):
                problem = f"{title} has a certificate that this machine does not trust."
            case InvalidHandshake() | ValueError() | LookupError() | TypeError():
                problem = f"What answers is not {title}, or is not ready. Check home.url."
            case (
                OSError() | WebSocketException() | trio.TooSlowError() | trio.BrokenResourceError()
            ):
                problem = f"{title} cannot be reached. Check that it is running, and home.url."
            case _:
                raise
        raise RoomtoneError(problem) from error


async def _sign_in(socket: ClientConnection, token: str) -> None:
    with trio.fail_after(OPEN_SECONDS):
        if json.loads(await socket.recv())["type"] != "auth_required":
            raise ValueError
        await socket.send(json.dumps({"type": "auth", "access_token": token}))
        if json.loads(await socket.recv())["type"] != "auth_ok":
            raise WrongTokenError
