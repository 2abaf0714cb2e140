"""The cards of the running timers, and their buttons."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import ExitStack

import trio

from roomtone import Card, Changes, Host, Showing, events

TOOLS = {"Pause": "pause_timer", "Resume": "resume_timer", "Cancel": "cancel_timer"}


class TimerCards:
    def __init__(self, host: Host, read: Callable[[], Awaitable[Mapping[str, Card]]]) -> None:
        """`read` gives each running timer's card, by the timer's reference."""
        self._host = host
        self._read = read
        self._wanted: Mapping[str, Card] = {}
        self._changes = Changes()

    def show(self, cards: Mapping[str, Card]) -> None:
        self._wanted = cards
        self._changes.announce()

    async def keep(self) -> None:
        while True:
            for timer, choice in await self._until_changed_or_pressed():
                conversation = self._host.open_conversation("cards")
                result = await conversation.call(TOOLS[choice], {"name": timer})
                if not result.ok:
                    self._host.emit(events.Notice(result.text, private=True))
                self.show(await self._read())

    async def _until_changed_or_pressed(self) -> list[tuple[str, str]]:
        """A card takes one answer, so all are shown afresh after a press."""
        shown, pressed = self._wanted, list[tuple[str, str]]()

        async def watch(timer: str, showing: Showing) -> None:
            pressed.append((timer, await showing.choice()))
            self._changes.announce()

        with ExitStack() as screens:
            async with trio.open_nursery() as nursery:
                for timer, card in shown.items():
                    nursery.start_soon(watch, timer, screens.enter_context(self._host.show(card)))
                await self._changes.until(lambda: bool(pressed) or self._wanted != shown)
                nursery.cancel_scope.cancel()
        return pressed
