import inspect
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
import trio
import trio.testing
from hypothesis import settings

from roomtone.child import QUIET_LIBRARIES
from roomtone.testing import Assistant

os.environ.update(QUIET_LIBRARIES)
settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=80)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the developer's own settings or assistant."""
    monkeypatch.setenv("ROOMTONE_HOME", str(tmp_path / "home"))
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


def pytest_collection_modifyitems(items):
    """Async tests run under Trio, and those with a scripted assistant on a virtual clock."""

    def run_on_virtual_clock(test, clock, **options):
        return trio.run(test, clock=trio.testing.MockClock(autojump_threshold=0), **options)

    for item in items:
        if inspect.iscoroutinefunction(item.function):
            run = run_on_virtual_clock if "wall" in item.fixturenames else trio.run
            item.add_marker(pytest.mark.trio(run=run))


class WallClock:
    """Runs with Trio's clock, and can also jump as a real one does."""

    def __init__(self):
        self._offset = time.time()

    def __call__(self):
        return self._offset + trio.current_time()

    def jump(self, seconds):
        self._offset += seconds

    def set(self, moment):
        self.jump(moment.timestamp() - self())


@pytest.fixture
async def wall(monkeypatch):
    async def inline(function, *arguments, **_):
        await trio.lowlevel.checkpoint()
        return function(*arguments)

    with monkeypatch.context() as patch:
        # The virtual clock would jump ahead while a thread worked.
        patch.setattr(trio.to_thread, "run_sync", inline)
        patch.setattr(time, "time", clock := WallClock())
        yield clock


@pytest.fixture
def start(home, wall):
    """Starts an assistant with settings and extra plugins. Its home lasts for the whole test."""
    return lambda *settings, **options: Assistant(home, *settings, **options).running()


@pytest.fixture
async def assistant(start):
    async with start() as running:
        yield running


@pytest.fixture
def roomtone():
    """Runs the command in a process of its own."""

    def run(*arguments, stdin="", env={}, before=()):  # noqa: B006
        return subprocess.run(
            [*before, sys.executable, "-m", "roomtone", *map(str, arguments)],
            input=stdin,
            env={**os.environ, **env},
            capture_output=True,
            text=True,
            timeout=600,
        )

    return run


@pytest.fixture(scope="session")
def recordings():
    folder = Path(__file__).resolve().parents[2] / "shared" / "recordings"
    if not folder.is_dir():
        pytest.skip("the recordings are not in ../shared/recordings")
    return folder


@pytest.fixture(scope="session")
def require():
    def check(program):
        if not shutil.which(program):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")

    return check
