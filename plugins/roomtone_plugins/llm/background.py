"""The embedded model's background work, which gives way to spoken turns.

It runs on a second server, so it can neither hold up the first nor push a prompt out of its cache.
The two map one file of weights, and the second is there only while there is work for it.
"""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import AbstractAsyncContextManager, contextmanager
from dataclasses import dataclass, field

import trio

from roomtone import Model, RoomtoneError

LINGER_SECONDS = 120
"""A meeting's next canvas usually comes within this, and finds most of its prompt already read."""

Work = Callable[[Model], Awaitable[str]]


@dataclass
class _Job:
    work: Work
    wanted: trio.CancelScope = field(default_factory=trio.CancelScope)
    done: trio.Event = field(default_factory=trio.Event)
    result: str | RoomtoneError = ""


class BackgroundQueue:
    def __init__(self, open_model: Callable[[], AbstractAsyncContextManager[Model]]) -> None:
        self._open_model = open_model
        self._submit, self._jobs = trio.open_memory_channel[_Job](0)
        self._attempt = trio.CancelScope()
        self._pauses = 0
        self._resumed = trio.Event()

    async def do(self, work: Work) -> str:
        """One job at a time, in the order of asking."""
        job = _Job(work)
        try:
            await self._submit.send(job)
            await job.done.wait()
        finally:
            job.wanted.cancel()
        if isinstance(job.result, RoomtoneError):
            raise job.result
        return job.result

    @contextmanager
    def paused(self) -> Iterator[None]:
        """The job in hand stops, and begins again afterwards with its prompt still cached."""
        self._pauses += 1
        self._attempt.cancel()
        try:
            yield
        finally:
            self._pauses -= 1
            self._resumed.set()
            self._resumed = trio.Event()

    async def run(self) -> None:
        async for job in self._jobs:
            await self._serve(job)

    async def _serve(self, job: _Job) -> None:
        try:
            async with self._open_model() as model:
                while not job.done.is_set():
                    with job.wanted:
                        job.result = await self._between_turns(job.work, model)
                    job.done.set()
                    with trio.move_on_after(LINGER_SECONDS):
                        job = await self._jobs.receive()
        except RoomtoneError as error:
            if not job.done.is_set():
                job.result = error
                job.done.set()

    async def _between_turns(self, work: Work, model: Model) -> str:
        while True:
            while self._pauses:
                await self._resumed.wait()
            with trio.CancelScope() as self._attempt:
                return await work(model)
