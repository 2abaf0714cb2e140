import time
from datetime import datetime

import pytest

from benchmarks.dialogues import state_of

TUESDAY = datetime(2026, 3, 3, 14)


@pytest.fixture
def move_to():
    """Sets the time zone, which is New York's to begin with."""
    with pytest.MonkeyPatch.context() as patch:

        def move(zone):
            patch.setenv("TZ", zone)
            time.tzset()

        move("America/New_York")
        yield move
    time.tzset()


@pytest.fixture
async def household(move_to, start, wall):
    """An assistant with no language model, on a Tuesday at 2 PM."""
    wall.set(TUESDAY)
    async with start("llm.provider=none") as assistant:

        async def say(*lines):
            return [await assistant.typed.ask(line) for line in lines][-1]

        assistant.say, assistant.stored = say, lambda: state_of(assistant)
        yield assistant
