"""Lets a painter sleep until there may be something new to paint."""

import trio

from roomtone import Host


class ChangeWaiter:
    def __init__(self) -> None:
        self._stirred = trio.Event()

    async def follow(self, host: Host) -> None:
        with host.subscribe() as events:
            async for _ in events:
                self.stir()

    def stir(self) -> None:
        self._stirred.set()

    async def rest(self, seconds: float) -> None:
        with trio.move_on_after(seconds):
            await self._stirred.wait()
            self._stirred = trio.Event()
