"""The conversation with one extension that has proved itself."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import count
from typing import Annotated, Literal

import trio
from pydantic import BaseModel, Field, TypeAdapter
from websockets import ConnectionClosed
from websockets.trio.server import ServerConnection

from roomtone_plugins.companion.refusals import BrowserError
from roomtone_plugins.companion.status import PausedTab, Tab

REFUSED = 4000
"""The close code that ends a pairing. Its reason names the cause."""
GRACE_SECONDS = 2
"""The extension keeps each time limit itself. This is for one that has hung."""


class _Tabs(BaseModel):
    type: Literal["tabs"]
    tabs: list[Tab]
    paused: list[PausedTab] = []
    chosen: int | None


class _Answer(BaseModel):
    type: Literal["result", "refusal"]
    id: int
    text: str
    code: str = "browser_failure"


class _Heartbeat(BaseModel):
    type: Literal["heartbeat"]


_MESSAGE: TypeAdapter[_Tabs | _Answer | _Heartbeat] = TypeAdapter(
    Annotated[_Tabs | _Answer | _Heartbeat, Field(discriminator="type")]
)


class Link:
    def __init__(self, connection: ServerConnection) -> None:
        self.tabs: list[Tab] = []
        self.paused: list[PausedTab] = []
        self.chosen: int | None = None
        self._connection = connection
        self._ids = count(1)
        self._awaited: dict[int, trio.MemorySendChannel[_Answer]] = {}

    async def listen(self, tabs_changed: Callable[[], None]) -> None:
        """Until the connection ends, which fails every action that is under way."""
        try:
            async for text in self._connection:
                match _MESSAGE.validate_json(text):
                    case _Tabs() as listing:
                        self.tabs, self.chosen = listing.tabs, listing.chosen
                        self.paused = listing.paused
                        tabs_changed()
                    case _Answer() as answer if answer.id in self._awaited:
                        self._awaited.pop(answer.id).send_nowait(answer)
        finally:
            for waiter in self._awaited.values():
                waiter.close()

    async def act(
        self, tab: int, action: str, options: Mapping[str, object], seconds: float
    ) -> str:
        number = next(self._ids)
        self._awaited[number], answers = trio.open_memory_channel[_Answer](1)
        try:
            with trio.fail_after(seconds + GRACE_SECONDS):
                await self._send(
                    type="act", id=number, tab=tab, action=action, options=options, seconds=seconds
                )
                answer = await answers.receive()
        except trio.TooSlowError:
            raise BrowserError("action_timeout") from None
        except (ConnectionClosed, trio.EndOfChannel):
            raise BrowserError("connection_lost") from None
        finally:
            if self._awaited.pop(number, None):
                with trio.move_on_after(GRACE_SECONDS, shield=True), suppress(ConnectionClosed):
                    await self._send(type="cancel", id=number)
        if answer.type == "refusal":
            raise BrowserError(answer.code, answer.text)
        return answer.text

    async def unshare(self, tab: int) -> None:
        with suppress(ConnectionClosed):
            await self._send(type="unshare", tab=tab)

    async def dismiss(self, reason: str) -> None:
        """The extension then forgets the pairing, and unshares every tab."""
        await self._connection.aclose(REFUSED, reason)

    async def _send(self, **message: object) -> None:
        await self._connection.send(json.dumps(message))
