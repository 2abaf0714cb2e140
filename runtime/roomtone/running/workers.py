"""Native code that can hang or crash runs in a child process, which can always be killed."""

import logging
import os
import pickle
import sys
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from subprocess import PIPE
from typing import Any

import trio

from roomtone.errors import RoomtoneError, ungrouped
from roomtone.running.changes import Changes
from roomtone.running.child import LENGTH, QUIET_LIBRARIES, frame

log = logging.getLogger(__name__)

_UNSENT_LIMIT = 256


class _Child:
    """A child process, and the messages that pass through its pipes."""

    def __init__(self, target: str, process: trio.Process) -> None:
        self._target = target
        self._process = process
        self._outbox, self._unsent = trio.open_memory_channel[bytes](_UNSENT_LIMIT)
        self._changes = Changes()
        self._answer: list[tuple[str, Any]] | None = None
        self._ended = False

    async def request(self, message: object) -> Any:
        await self._changes.until(lambda: self._answer is None or self._ended)
        answer = self._answer = list[tuple[str, Any]]()
        self.send(message)
        await self._changes.until(lambda: answer or self._ended)
        if not answer:
            raise RoomtoneError(f"The process running {self._target} has ended.")
        ((kind, value),) = answer
        if kind == "error":
            raise RoomtoneError(value)
        return value

    def send(self, message: object) -> None:
        try:
            self._outbox.send_nowait(frame(message))
        except trio.WouldBlock:
            self._process.kill()

    async def write(self) -> None:
        assert self._process.stdin
        with suppress(trio.BrokenResourceError):  # The reader reports the death.
            async for data in self._unsent:
                await self._process.stdin.send_all(data)

    async def read(self, on_report: Callable[[Any], None] | None) -> None:
        assert self._process.stdout
        buffer = bytearray()
        async for data in self._process.stdout:
            buffer += data
            while len(buffer) >= LENGTH.size:
                end = LENGTH.size + LENGTH.unpack_from(buffer)[0]
                if len(buffer) < end:
                    break
                kind, value = pickle.loads(buffer[LENGTH.size : end])
                del buffer[:end]
                if kind == "report" and on_report:
                    on_report(value)
                elif self._answer is not None:
                    self._answer.append((kind, value))
                    self._answer = None
                    self._changes.announce()
        code = await self._process.wait()
        raise RoomtoneError(f"The process running {self._target} died (exit status {code}).")

    async def log_output(self) -> None:
        assert self._process.stderr
        async for data in self._process.stderr:
            log.info("%s: %s", self._target, data.decode(errors="replace").rstrip())

    async def end(self) -> None:
        self._ended = True
        self._changes.announce()
        self._process.kill()
        with trio.move_on_after(1, shield=True):  # A process stuck in a driver never exits.
            await self._process.wait()
        for pipe in (self._process.stdin, self._process.stdout, self._process.stderr):
            assert pipe
            with trio.CancelScope(shield=True):
                await pipe.aclose()


class Worker:
    """An object in a child process. Made by `open_worker`."""

    def __init__(self, child: _Child) -> None:
        self._child = child

    async def call(self, method: str, *arguments: object) -> Any:
        """Call a method, one at a time. If cancelled, it runs on and its result is dropped."""
        return await self._child.request((method, arguments, True))

    def post(self, method: str, *arguments: object) -> None:
        """Call a method without waiting. A child that falls far behind is killed."""
        self._child.send((method, arguments, False))


@asynccontextmanager
async def open_worker(
    target: str,
    *arguments: object,
    on_report: Callable[[Any], None] | None = None,
    env: Mapping[str, str] | None = None,
) -> AsyncIterator[Worker]:
    """Call `target` ("package.module:name") in a new process, and keep its result there.

    With `on_report`, the target also gets `report=`, a function that any of its threads may call
    to send a value back. The child is killed when the block ends and exits if this process dies.
    If the child dies, the block raises `RoomtoneError`.
    """
    process = await trio.lowlevel.open_process(
        [sys.executable, "-P", "-m", "roomtone.running.child"],
        stdin=PIPE,
        stdout=PIPE,
        stderr=PIPE,
        env={**os.environ, **QUIET_LIBRARIES, **(env or {})},
    )
    child = _Child(target, process)
    try:
        with ungrouped():
            async with trio.open_nursery() as nursery:
                nursery.start_soon(child.write)
                nursery.start_soon(child.read, on_report)
                nursery.start_soon(child.log_output)
                await child.request((target, arguments, on_report is not None))
                yield Worker(child)
                nursery.cancel_scope.cancel()
    finally:
        await child.end()
