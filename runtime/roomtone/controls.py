"""`Controls` for the assistant in this process. `api.client` has the ones for another."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import replace
from typing import Any

import trio

from roomtone.app import App
from roomtone.errors import ungrouped
from roomtone.exchange import Request, checked_request
from roomtone.state.status import RoomStatus, Status


class LocalControls:
    """What is meant for one room goes to the first, unless it names another."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._room = app.room

    async def status(self) -> Status:
        first, board = self._room.status.snapshot(), self._app.board
        if not self._app.rooms[1:]:
            return first
        rooms = {
            room.name: RoomStatus(
                room.title, room.status.state, "muted" in room.status, board.own_problems(room.name)
            )
            for room in self._app.rooms
        }
        elsewhere = {
            f"{room.title} {part}": problem
            for room in list(rooms.values())[1:]
            for part, problem in room.problems.items()
        }
        muted = all(room.muted for room in rooms.values())
        return replace(first, muted=muted, problems=first.problems | elsewhere, rooms=rooms)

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

    async def mute(self, muted: bool, room: str = "") -> None:
        # Side by side, so that no microphone stays open while another's switch is being saved.
        rooms = self._app.rooms_named(room)
        with ungrouped():
            async with trio.open_nursery() as nursery:
                for each in rooms:
                    nursery.start_soon(each.mute, muted)
