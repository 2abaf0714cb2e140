"""The pytest plugin. A test that asks for none of these fixtures is left alone."""

import inspect
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from datetime import datetime
from pathlib import Path
from typing import Any

import pytest
import trio
import trio.testing

from roomtone.testing.assistant import Assistant

Start = Callable[..., AbstractAsyncContextManager[Assistant]]


class WallClock:
    """Stands in for `time.time`. It runs with Trio's clock, and can jump as a real one does."""

    def __init__(self) -> None:
        self._offset = time.time()

    def __call__(self) -> float:
        return self._offset + trio.current_time()

    def jump(self, seconds: float) -> None:
        self._offset += seconds

    def set(self, moment: datetime) -> None:
        self.jump(moment.timestamp() - self())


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
    return folder


@pytest.fixture
async def wall(monkeypatch: pytest.MonkeyPatch) -> AsyncIterator[WallClock]:
    """Runs the test on a virtual clock, on which waiting takes no time."""

    async def inline(function: Callable[..., object], *arguments: object, **_: object) -> object:
        await trio.lowlevel.checkpoint()
        return function(*arguments)

    with monkeypatch.context() as patch:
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
