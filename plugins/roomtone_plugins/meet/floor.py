"""One thing is said at a time, and nobody holds up someone of a higher standing."""

from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

import trio

from roomtone import Changes
from roomtone_plugins.meet.people import Role

MOST_WAITING = 4
"""Beyond this, the oldest is dropped."""
STALE_SECONDS = 20

Work = Callable[[], Awaitable[None]]


@dataclass(frozen=True)
class _Job:
    role: Role
    work: Work
    asked_at: float = field(default_factory=trio.current_time)
    scope: trio.CancelScope = field(default_factory=trio.CancelScope)


class Floor:
    def __init__(self) -> None:
        self._current: _Job | None = None
        self._next: _Job | None = None
        self._waiting = deque[_Job](maxlen=MOST_WAITING)
        self._changes = Changes()

    @property
    def holder(self) -> Role | None:
        job = self._next or self._current
        return job.role if job else None

    def take(self, role: Role, work: Work) -> None:
        """Cut short what is under way, unless that is for someone of a higher standing."""
        if self.holder and self.holder > role:
            self.wait_for(role, work)
        else:
            self._interrupt()
            self._next = _Job(role, work)
            self._changes.announce()

    def wait_for(self, role: Role, work: Work) -> None:
        self._waiting.append(_Job(role, work))
        self._changes.announce()

    def clear(self) -> None:
        self._interrupt()
        self._next = None
        self._waiting.clear()

    async def run(self) -> None:
        while True:
            await self._changes.until(lambda: self._next or self._waiting)
            job = self._current = self._next or self._waiting.popleft()
            self._next = None
            if trio.current_time() - job.asked_at < STALE_SECONDS:
                with job.scope:
                    await job.work()
            self._current = None

    def _interrupt(self) -> None:
        if self._current:
            self._current.scope.cancel()
