"""The calendars of a real Home Assistant."""

import pytest

from roomtone.app import Mode
from roomtone.testing import Assistant
from tests.rigs.home_assistant import home_assistant


@pytest.mark.real
async def test_its_exposed_calendars_are_read_and_are_not_changed(require, home, monkeypatch):
    require("micromamba")
    with home_assistant() as house:
        monkeypatch.setenv("HASS_TOKEN", house.token)
        settings = ("llm.provider=none", f"home.url={house.url}")
        async with Assistant(home, *settings, mode=Mode.COMMAND).running() as assistant:
            ask = assistant.typed.ask
            assert (await ask("what's next?")).startswith("Next is Future Event")
            assert await ask("cancel the future event from my calendar") == (
                "Future Event is in Home Assistant's calendar, which I can only read."
            )
