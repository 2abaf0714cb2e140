"""The listener from which one device fetches its sound. It has nothing else to give."""

import secrets
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager, suppress

import h11
import trio

from roomtone_plugins.satellite.clip import Clip

REQUEST_SECONDS = 5
LONGEST_REQUEST = 4096


class ClipServer:
    def __init__(self, listener: trio.SocketListener, device: str) -> None:
        self._listener = listener
        self._device = device

    @property
    def origin(self) -> str:
        address, port = self._listener.socket.getsockname()
        return f"http://{address}:{port}"

    async def serve(self, current: Callable[[], Clip | None]) -> None:
        """Serve until cancelled. A clip's address works only while it is the current one."""

        async def answer(stream: trio.SocketStream) -> None:
            with suppress(OSError, trio.BrokenResourceError, trio.TooSlowError, h11.ProtocolError):
                if stream.socket.getpeername()[0] == self._device:
                    await _answer(stream, current)

        await trio.serve_listeners(answer, [self._listener])


@asynccontextmanager
async def open_server(device: str) -> AsyncIterator[ClipServer]:
    """Listen on a free port of the one address that faces the device."""
    with trio.socket.socket(type=socket.SOCK_DGRAM) as probe:
        await probe.connect((device, 9))  # This only chooses a route, and sends nothing.
        facing = probe.getsockname()[0]
    (listener,) = await trio.open_tcp_listeners(0, host=facing)
    async with listener:
        yield ClipServer(listener, device)


async def _answer(stream: trio.SocketStream, current: Callable[[], Clip | None]) -> None:
    http = h11.Connection(h11.SERVER, LONGEST_REQUEST)

    async def send(event: h11.Event) -> None:
        await stream.send_all(http.send(event) or b"")

    with trio.fail_after(REQUEST_SECONDS):
        while (request := http.next_event()) is h11.NEED_DATA:
            http.receive_data(await stream.receive_some(LONGEST_REQUEST))
    if not isinstance(request, h11.Request):
        return
    headers, clip = [("Connection", "close"), ("Cache-Control", "no-store")], current()
    if (
        clip
        and request.method == b"GET"
        and secrets.compare_digest(request.target, clip.path.encode())
    ):
        await send(
            h11.Response(status_code=200, headers=[*headers, ("Content-Type", "audio/flac")])
        )
        async with aclosing(clip.read()) as pieces:
            async for piece in pieces:
                await send(h11.Data(piece))
    else:
        await send(h11.Response(status_code=404, headers=[*headers, ("Content-Length", "0")]))
    await send(h11.EndOfMessage())
