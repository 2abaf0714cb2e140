"""Against a real Home Assistant, whose Walkman plays in the living room."""

import pytest

from roomtone.testing import Assistant
from tests.rigs.home_assistant import home_assistant

pytestmark = pytest.mark.real
WALKMAN = "media_player.walkman"


async def test_the_rooms_own_player_is_the_one_that_is_meant(require, home, monkeypatch):
    require("micromamba")
    with home_assistant() as house:
        monkeypatch.setenv("HASS_TOKEN", house.user_token)
        house.call("media_player.volume_set", WALKMAN, volume_level=0.5)
        settings = ["llm.provider=none", f"home.url={house.url}", "home.area=Living Room"]
        async with Assistant(home, *settings).running() as assistant:
            ask = assistant.typed.ask

            def playing():
                return {id for id, entity in house.states().items() if entity["state"] == "playing"}

            assert house.attribute(WALKMAN, "media_title") in await ask("what's playing?")
            assert house.attribute(WALKMAN, "media_title") not in await ask("next")
            assert await ask("turn it down") == "Music volume 35 percent."

            assistant.app.room.summon()
            await assistant.until(lambda: house.attribute(WALKMAN, "volume_level") == 0.14, 5)
            before = playing()
            assert await ask("stop") == "Stopped."
            assert before - playing() == {WALKMAN}
            await assistant.until(lambda: house.attribute(WALKMAN, "volume_level") == 0.35, 5)

            assert await ask("stop") == ""
            assert await ask("resume the walkman") == "Playing."
            assert playing() == before
