from functools import partial

import pytest

from roomtone.loading.discovery import installed
from tests.plugins.meetings.site import Site

NEEDED = {"meetings", "box", "wake", "echo", "speech", "brain", "timers"}
FAKED = {"audio", "llm", "stt", "terminal", "tts", "vad"}
UNUSED = f"plugins.disabled={sorted(set(installed()) - NEEDED - FAKED)}"


@pytest.fixture
def start(start):
    """With only the plugins that meetings touch, which makes each test much quicker."""
    return partial(start, UNUSED)


@pytest.fixture
async def site(start, tmp_path):
    async with start("audio.provider=none") as assistant:
        yield Site(assistant, tmp_path / "work")
