"""Keeps services and engines running: a crash is named, then retried with backoff."""

import logging
import math
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Generic, TypeVar

import trio

from roomtone.errors import RoomtoneError, TurnedOffError, describe, root_cause
from roomtone.events import Health
from roomtone.running.changes import Changes
from roomtone.state.bus import EventBus

log = logging.getLogger(__name__)

T = TypeVar("T")
Opener = Callable[[], AbstractAsyncContextManager[T]]

RETRY_DELAYS = (0.1, 1, 2, 5, 10, 30)
STABLE_SECONDS = 10
"""Running for this long forgives earlier crashes."""


async def _retry(
    part: str, run: Callable[[], Awaitable[None]], on_failure: Callable[[str], None]
) -> None:
    failures = 0
    while True:
        started = trio.current_time()
        try:
            return await run()
        except* Exception as error:
            if not isinstance(root_cause(error), RoomtoneError):
                log.exception("%s failed", part)
            # What breaks as it is being shut down, such as a connection, is no news to anyone.
            if trio.current_effective_deadline() > -math.inf:
                on_failure(describe(error))
        failures = 0 if trio.current_time() - started > STABLE_SECONDS else failures
        await trio.sleep(RETRY_DELAYS[min(failures, len(RETRY_DELAYS) - 1)])
        failures += 1


async def supervise(
    part: str,
    service: Callable[[], Awaitable[None]],
    bus: EventBus,
    channel: str | None = None,
    task_status: trio.TaskStatus[None] = trio.TASK_STATUS_IGNORED,
) -> None:
    """Run `service` until it returns. `nursery.start` goes on once it first waits."""
    problem = ""

    def report(reason: str) -> None:
        nonlocal problem
        if reason != problem:
            bus.emit(Health(part, "failed" if reason else "ok", reason, channel))
        problem = reason

    async def recover() -> None:
        await trio.sleep(STABLE_SECONDS)
        report("")

    async def run() -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(recover)
            await service()
            nursery.cancel_scope.cancel()
        report("")

    task_status.started()
    await _retry(part, run, report)


class Engine(Generic[T]):
    """Holds the chosen provider for one job open, from when it is first wanted."""

    def __init__(
        self, part: str, opener: Opener[T] | None, bus: EventBus, channel: str | None = None
    ) -> None:
        self.part = part
        self.current: T | None = None
        self.queue = trio.StrictFIFOLock()
        """Channels that share the engine hold this for one job, and so are served in turn."""
        self._channel = channel
        self._opener = opener
        self._bus = bus
        self._wanted = trio.Event()
        self._changes = Changes()
        self._scope = trio.CancelScope()
        self._problem = "" if opener else f"Nothing is set up for {part}. Set {part}.provider."
        self._reported = ""

    @property
    def enabled(self) -> bool:
        return self._opener is not None

    def start(self) -> None:
        self._wanted.set()

    async def settled(self) -> None:
        """Wait until it has started, or failed to."""
        self.start()
        await self._changes.until(lambda: self.current is not None or self._problem)

    async def get(self) -> T:
        """The engine, once it has started. Raises while it is failing to start."""
        await self.settled()
        if self.current is None:
            raise (RoomtoneError if self.enabled else TurnedOffError)(self._problem)
        return self.current

    async def wait(self) -> T:
        """The engine, however many attempts it takes to start."""
        self.start()
        await self._changes.until(lambda: self.current is not None)
        assert self.current is not None
        return self.current

    @asynccontextmanager
    async def while_open(self) -> AsyncIterator[T]:
        """The engine, for a block that is cancelled if the engine goes away."""
        engine = await self.wait()

        async def watch(scope: trio.CancelScope) -> None:
            await self._changes.until(lambda: self.current is not engine)
            scope.cancel()

        async with trio.open_nursery() as nursery:
            nursery.start_soon(watch, nursery.cancel_scope)
            yield engine
            nursery.cancel_scope.cancel()

    def open_another(self) -> AbstractAsyncContextManager[T]:
        """An unsupervised one of the same kind, for an engine that keeps the state of a stream."""
        if self._opener is None:
            raise TurnedOffError(self._problem)
        return self._opener()

    def rebuild(self) -> None:
        if self.current is not None:
            self.current = None
            self._scope.cancel()
            self._changes.announce()

    async def run(self) -> None:
        await self._wanted.wait()
        if self._opener:
            await _retry(self.part, self._hold_open, self._failed)

    async def _hold_open(self) -> None:
        assert self._opener
        while True:
            if not self._problem:
                self._bus.emit(Health(self.part, "starting", channel=self._channel))
            with trio.CancelScope() as self._scope:
                async with self._opener() as engine:
                    self.current, self._problem, self._reported = engine, "", ""
                    self._bus.emit(Health(self.part, "ok", channel=self._channel))
                    self._changes.announce()
                    await trio.sleep_forever()

    def _failed(self, reason: str) -> None:
        # After a crash, callers wait for the restart. They are refused only if that fails too.
        self._problem = reason if self.current is None else ""
        self.current = None
        if reason != self._reported:
            self._reported = reason
            self._bus.emit(Health(self.part, "failed", reason, self._channel))
        self._changes.announce()
