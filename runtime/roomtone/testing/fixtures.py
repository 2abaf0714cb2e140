"""The pytest plugin. A test that asks for none of these fixtures is left alone."""

import inspect
import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

import pytest
import trio
import trio.testing

from roomtone.storage import downloads
from roomtone.testing.assistant import Assistant

REAL_WAIT_SECONDS = 2

Start = Callable[..., AbstractAsyncContextManager[Assistant]]
_waiting = set[trio.SocketStream]()


class WallClock:
    """Stands in for `time.time`. It runs with Trio's clock, and can jump as a real one does."""

    def __init__(self) -> None:
        self._offset = time.time()
        self._clock = trio.lowlevel.current_clock()  # Kept, because other threads ask too.

    def __call__(self) -> float:
        return self._offset + self._clock.current_time()

    def jump(self, seconds: float) -> None:
        self._offset += seconds

    def set(self, moment: datetime) -> None:
        self.jump(moment.timestamp() - self())


async def _open_patiently(
    connect: Callable[..., Awaitable[trio.SocketStream]], *arguments: Any, **options: Any
) -> trio.SocketStream:
    """A server needs real time to answer, so the virtual clock keeps to that meanwhile."""
    stream, clock = await connect(*arguments, **options), trio.lowlevel.current_clock()
    if not isinstance(clock, trio.testing.MockClock):  # A download, on a thread of its own.
        return stream
    receive = stream.receive_some

    async def receive_in_real_time(max_bytes: int | None = None) -> bytes:
        try:
            _waiting.add(stream)
            clock.rate, clock.autojump_threshold = 1, math.inf
            with trio.move_on_after(REAL_WAIT_SECONDS):
                return await receive(max_bytes)
        finally:
            _waiting.discard(stream)
            if not _waiting:
                clock.rate = clock.autojump_threshold = 0
        return await receive(max_bytes)

    stream.receive_some = receive_in_real_time  # type: ignore[method-assign]
    return stream


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items: list[pytest.Function]) -> None:
    def run(test: Callable[[], Awaitable[None]], clock: object, **options: Any) -> None:
        trio.run(test, clock=trio.testing.MockClock(autojump_threshold=0), **options)

    for item in items:
        is_async = inspect.iscoroutinefunction(getattr(item, "function", None))
        if is_async and "wall" in item.fixturenames:
            item.add_marker(pytest.mark.trio(run=run))


@pytest.fixture
def home(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """An empty folder for the settings and the database, in place of the developer's own."""
    (folder := tmp_path / "home").mkdir()
    monkeypatch.setenv("ROOMTONE_HOME", str(folder))
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:")  # Or it would pause their music.
    return folder


@pytest.fixture
async def wall(monkeypatch: pytest.MonkeyPatch) -> AsyncIterator[WallClock]:
    """Runs the test on a virtual clock, on which waiting takes no time."""

    async def inline(function: Callable[..., object], *arguments: object, **_: object) -> object:
        await trio.lowlevel.checkpoint()
        return function(*arguments)

    fetch = downloads.fetch

    async def fetch_in_real_time(source: downloads.ModelSource, cache: Path, emit: Any) -> Path:
        if (folder := downloads.cached_at(source, cache)).exists():
            return folder
        with ThreadPoolExecutor() as pool:
            return pool.submit(trio.run, fetch, source, cache, lambda event: None).result()

    with monkeypatch.context() as patch:
        patch.setattr(trio, "open_tcp_stream", partial(_open_patiently, trio.open_tcp_stream))
        patch.setattr(downloads, "fetch", fetch_in_real_time)
        # The virtual clock would jump ahead while a thread worked.
        patch.setattr(trio.to_thread, "run_sync", inline)
        patch.setattr(time, "time", clock := WallClock())
        yield clock


@pytest.fixture
def start(home: Path, wall: WallClock) -> Start:
    """Starts an `Assistant`, given its arguments but the home, which lasts for the whole test."""
    return lambda *settings, **options: Assistant(home, *settings, **options).running()


@pytest.fixture
async def assistant(start: Start) -> AsyncIterator[Assistant]:
    """One that is listening, with the installed plugins and the default settings."""
    async with start() as running:
        yield running
