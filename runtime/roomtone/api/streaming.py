"""Answers that go on for as long as the client stays: JSON lines, and WebSockets."""

import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import trio
from fastapi import WebSocket, WebSocketDisconnect
from fastapi.responses import StreamingResponse
from starlette.types import Send

Writer = Callable[[dict[str, Any]], Awaitable[None]]
Producer = Callable[[Writer], Awaitable[None]]

TRY_AGAIN = 1013


class JsonLines(StreamingResponse):
    """What a function writes. It is cancelled if the client leaves."""

    media_type = "application/x-ndjson"

    def __init__(self, produce: Producer) -> None:
        super().__init__(())
        self._produce = produce

    async def stream_response(self, send: Send) -> None:
        async def write(record: dict[str, Any]) -> None:
            line = json.dumps(record, default=str) + "\n"
            await send({"type": "http.response.body", "body": line.encode(), "more_body": True})

        await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
        await self._produce(write)
        await send({"type": "http.response.body"})


async def stream_to(socket: WebSocket, produce: Producer) -> None:
    """Send what a function writes, until the client leaves. If it returns, ask for a reconnect."""

    async def write(record: dict[str, Any]) -> None:
        await socket.send_text(json.dumps(record, default=str))

    async def send_all() -> None:
        with suppress(WebSocketDisconnect):
            await socket.accept()
            await produce(write)
            await socket.close(TRY_AGAIN)
        nursery.cancel_scope.cancel()

    async with trio.open_nursery() as nursery:
        await socket.receive()  # The request to connect.
        nursery.start_soon(send_all)
        while (await socket.receive())["type"] != "websocket.disconnect":
            pass
        nursery.cancel_scope.cancel()
