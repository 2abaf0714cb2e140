"""Tasks that outlive the request that began them, at most one for each key."""

import logging
import math
from collections.abc import Awaitable, Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

import trio

from roomtone import ConflictError, NotFoundError, root_cause

log = logging.getLogger(__name__)

Key = TypeVar("Key", bound=Hashable)
Work = Callable[[], Awaitable[None]]


class Jobs(Generic[Key]):
    def __init__(self, on_change: Callable[[Key], None] = lambda key: None) -> None:
        self._on_change = on_change
        self._scopes: dict[Key, trio.CancelScope] = {}
        # It only hands tasks over to `run`, which takes each at once.
        self._send, self._waiting = trio.open_memory_channel[Work](math.inf)

    def __contains__(self, key: Key) -> bool:
        return key in self._scopes

    def start(self, key: Key, work: Work) -> None:
        """Run the work in the background, and cancel any earlier job with this key."""
        scope = self._claim(key)

        async def job() -> None:
            try:
                with self._holding(key, scope):
                    await work()
            except Exception as error:
                # A conflict or a missing record means only that the meeting has ended or gone.
                if not isinstance(root_cause(error), ConflictError | NotFoundError):
                    log.exception("A meeting's task failed")

        self._send.send_nowait(job)

    @contextmanager
    def doing(self, key: Key) -> Iterator[None]:
        """As `start`, for work in the caller's own task."""
        with self._holding(key, self._claim(key)):
            yield

    def cancel(self, key: Key) -> None:
        if key in self._scopes:
            self._scopes[key].cancel()

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            async for job in self._waiting:
                nursery.start_soon(job)

    def _claim(self, key: Key) -> trio.CancelScope:
        self.cancel(key)
        self._scopes[key] = scope = trio.CancelScope()
        self._on_change(key)
        return scope

    @contextmanager
    def _holding(self, key: Key, scope: trio.CancelScope) -> Iterator[None]:
        try:
            with scope:
                yield
        finally:
            if self._scopes.get(key) is scope:
                del self._scopes[key]
                self._on_change(key)
