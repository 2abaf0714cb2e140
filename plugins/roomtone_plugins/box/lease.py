"""Lends the port to a command. The lease runs out, so a command that dies cannot keep it."""

import math
from collections.abc import Awaitable, Callable

import trio


class PortLease:
    def __init__(self) -> None:
        self._lent = trio.CancelScope()
        self._using = trio.CancelScope()
        self._port = trio.Lock()
        self._until = -math.inf

    async def extend(self, seconds: float) -> None:
        """Returns once the port is closed. Zero ends the lease."""
        self._until = self._lent.deadline = trio.current_time() + seconds
        if seconds:
            self._using.cancel()
            async with self._port:
                pass

    async def between_leases(self, use_port: Callable[[], Awaitable[None]]) -> None:
        while True:
            while trio.current_time() < self._until:
                with trio.CancelScope(deadline=self._until) as self._lent:
                    await trio.sleep_forever()
            with trio.CancelScope() as self._using:
                async with self._port:
                    await use_port()
