import sys
from contextlib import asynccontextmanager
from importlib.metadata import entry_points

import pytest

from roomtone_plugins.meet import browser as real_browser
from roomtone_plugins.meet import face
from tests.plugins.meet.meeting import InCall, Meeting

NEEDED = {"brain", "clock", "conversation", "echo", "meet", "memory", "timers", "wake"}


@pytest.fixture(autouse=True)
def no_windows(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def meeting(monkeypatch):
    """Whatever the link, no browser is started."""
    meeting = Meeting()
    monkeypatch.setattr(real_browser, "open_tab", meeting.open_tab)
    monkeypatch.setattr(face, "drawn", lambda theme: {})
    return meeting


@pytest.fixture
def attend(start, meeting):
    """An assistant that is ready to join. It has no microphone, which makes time pass cheaply."""

    unused = ",".join(entry_points(group="roomtone").names - NEEDED)
    usual = [f"meet.browser={sys.executable}", f"plugins.disabled={unused}"]

    @asynccontextmanager
    async def started(*settings, hears_room=False, **plugins):
        async with start(*usual, *settings, **plugins) as assistant:
            if not hears_room:
                assistant.device._next_block_at = 1e6
            yield InCall(assistant, meeting)

    return started


@pytest.fixture
async def outside(attend):
    async with attend() as ready:
        yield ready


@pytest.fixture
async def call(outside):
    return await outside.enter()
