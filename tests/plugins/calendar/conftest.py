import time
from contextlib import asynccontextmanager
from datetime import datetime

import pytest

from roomtone.app import Mode
from roomtone.loading.discovery import discover
from roomtone.testing import Assistant
from tests.plugins.skills.conftest import move_to  # noqa: F401
from tests.rigs.radicale import PASSWORD

TUESDAY = datetime(2026, 3, 3, 14)


@pytest.fixture
def later(move_to, monkeypatch):  # noqa: F811
    """It is a Tuesday at 2 PM in New York, five days before the clocks change.

    Time runs as it really does, because a child process reads the calendars. This skips ahead.
    """
    real, offset = time.time, [TUESDAY.timestamp() - time.time()]
    monkeypatch.setattr(time, "time", lambda: real() + sum(offset))
    return offset.append


@pytest.fixture
def connect(home, later, monkeypatch):
    """Starts an assistant that has these sources, and no language model."""
    monkeypatch.setenv("CALDAV_PASSWORD", PASSWORD)

    @asynccontextmanager
    async def start(*sources, settings=(), **options):
        listed = f"calendar.sources={', '.join(map(str, sources))}"
        options = {"mode": Mode.COMMAND} | options
        async with Assistant(
            home, "llm.provider=none", listed, *settings, **options
        ).running() as assistant:

            async def say(*lines):
                return [await assistant.typed.ask(line) for line in lines][-1]

            assistant.say = say
            yield assistant

    return start


@pytest.fixture
def only_calendar(home):
    """An option for a command."""
    return f"--set=plugins.disabled={','.join(set(discover(home / 'plugins')) - {'calendar'})}"
