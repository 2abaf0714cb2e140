"""`Controls` for the assistant in this process. `api.client` has the ones for another."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager
from typing import Any

from roomtone.app import App
from roomtone.exchange import Request, checked_request
from roomtone.state.status import Status


class LocalControls:
    """What is meant for one room goes to the first."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._room = app.room

    async def status(self) -> Status:
        return self._room.status.snapshot()

    @asynccontextmanager
    async def events(self) -> AsyncIterator[AsyncIterator[dict[str, Any]]]:
        with self._app.bus.subscribe() as events:

            async def records() -> AsyncGenerator[dict[str, Any]]:
                async for event in events:
                    yield event.record()

            async with aclosing(records()) as stream:
                yield stream

    async def tell(self, text: str) -> str:
        return await self._room.conversation.ask(Request(checked_request(text)))

    async def stop(self, by: str) -> None:
        self._app.stop(by)

    async def confirm(self, confirmation: str, yes: bool) -> str:
        return await self._app.confirm(confirmation, yes)

    async def choose(self, card: str, choice: str) -> None:
        self._app.board.cards.choose(card, choice)

    async def summon(self) -> None:
        self._room.summon()

    async def mute(self, muted: bool) -> None:
        await self._room.mute(muted)
