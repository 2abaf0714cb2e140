"""Against a real Home Assistant, whose demonstration players are in no area."""

import pytest

from roomtone.testing import Assistant
from tests.rigs.home_assistant import home_assistant

pytestmark = pytest.mark.real
WALKMAN = "media_player.walkman"


async def test_it_asks_which_player_and_then_keeps_to_that_one(require, home, monkeypatch):
    require("micromamba")
    with home_assistant() as house:
        monkeypatch.setenv("HASS_TOKEN", house.token)
        house.call("media_player.volume_set", WALKMAN, volume_level=0.5)
        settings = ["llm.provider=none", f"home.url={house.url}"]
        async with Assistant(home, *settings).running() as assistant:
            ask = assistant.typed.ask

            def playing():
                return {id for id, entity in house.states().items() if entity["state"] == "playing"}

            before, title = playing(), house.attribute(WALKMAN, "media_title")
            assert await ask("stop") == ""
            assert (await ask("skip this song")).startswith("Which one: ")
            assert "Paul Elstak" in await ask("the walkman")
            assert house.attribute(WALKMAN, "media_title") != title
            assert "Paul Elstak" in await ask("what's playing?")
            assert await ask("turn it down") == "Music volume 35 percent."

            assistant.app.room.summon()
            await assistant.until(lambda: house.attribute(WALKMAN, "volume_level") == 0.14, 5)
            assert await ask("stop") == "Stopped."
            assert before - playing() == {WALKMAN}
            await assistant.until(lambda: house.attribute(WALKMAN, "volume_level") == 0.35, 5)

            assert await ask("stop") == ""
            assert await ask("resume the walkman") == "Playing."
            assert playing() == before
