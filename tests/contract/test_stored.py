"""Each folder of `stored` is what a release left in a home. None is ever edited."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from roomtone.app import Mode

RELEASES = sorted(Path(__file__).with_name("stored").iterdir())


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
async def test_what_a_release_stored_opens_whole(release, home, start):
    shutil.copytree(release, home, dirs_exist_ok=True)
    async with start("box.port=/nonexistent", mode=Mode.COMMAND, real={"box"}) as assistant:

        async def get(route):
            return (await assistant.api.get(route)).raise_for_status().json()

        ask = assistant.typed.ask
        assert assistant.status.name == "Zoë"
        assert "Biscuit" in await ask("what do you remember about my dog")
        assert "pizza timer is paused with 10 minutes" in await ask("how long is left")
        assert "every weekday" in await ask("what alarms do I have")
        assert "crème fraîche" in await ask("what's on the shopping list")
        assert "under the mat" in await ask("read my notes")
        assert (await get("box"))["theme"] == "deep sea"
        assert [flow["problem"] for flow in (await get("flows"))["flows"]] == [""]
        assert (await get("meet"))["owner"] == "Ada Lovelace"
        assert "ship on Friday" in (await get("meet/calls/1/markdown"))["markdown"]
        (build,) = await get("sessions")
        (meeting,) = await get(f"sessions/{build['id']}/meetings")
        assert (build["goal"], meeting["canvas"]["title"]) == ("A dice game", "Rules")
        assert meeting["outcomes"][0]["data"] == {"text": "Two dice"}
    assert not assistant.named("notice")
    with closing(sqlite3.connect(home / "roomtone.db")) as database:
        assert database.execute("SELECT * FROM switches").fetchall() == [("mute", 1)]
