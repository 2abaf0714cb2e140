"""A loop on a thread of its own, for a library that needs asyncio."""

import asyncio
import threading
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import trio

T = TypeVar("T")


class AsyncioThread:
    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop

    async def run(self, work: Coroutine[Any, Any, T]) -> T:
        """Cancelling the caller cancels the work."""
        done, token = trio.Event(), trio.lowlevel.current_trio_token()

        def wake(_: object) -> None:
            with suppress(trio.RunFinishedError):
                token.run_sync_soon(done.set)

        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        future.add_done_callback(wake)
        try:
            await done.wait()
        finally:
            future.cancel()
        return future.result()

    def start(self, work: Coroutine[Any, Any, object]) -> None:
        """For work whose result, or failure, is of no interest."""
        asyncio.run_coroutine_threadsafe(work, self._loop)


@contextmanager
def open_asyncio_thread() -> Iterator[AsyncioThread]:
    """Whatever still runs there is cancelled when the block ends."""
    loop, closing = asyncio.new_event_loop(), asyncio.Event()

    def serve() -> None:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            runner.run(closing.wait())

    threading.Thread(target=serve, name="asyncio", daemon=True).start()
    try:
        yield AsyncioThread(loop)
    finally:
        loop.call_soon_threadsafe(closing.set)
