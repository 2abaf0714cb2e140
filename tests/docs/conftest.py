import time
from datetime import datetime

import pytest


@pytest.fixture
def afternoon(start, wall):
    """Starts an assistant with no language model, on a Tuesday at 2 PM in London."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "Europe/London")
        time.tzset()
        wall.set(datetime(2026, 3, 3, 14))
        yield lambda *settings, **options: start("llm.provider=none", *settings, **options)
    time.tzset()
