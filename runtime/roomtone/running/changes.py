"""Waiting for a condition on state that other tasks change."""

from collections.abc import Callable

import trio


class Changes:
    """Whoever changes the state calls `announce`, and each waiter checks its condition again."""

    def __init__(self) -> None:
        self._next = trio.Event()

    def announce(self) -> None:
        self._next.set()
        self._next = trio.Event()

    async def until(self, condition: Callable[[], object]) -> None:
        await trio.lowlevel.checkpoint_if_cancelled()
        while not condition():
            await self._next.wait()
