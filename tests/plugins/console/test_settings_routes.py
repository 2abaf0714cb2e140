"""What the Settings page's routes refuse and keep, with no browser and no restart."""

import json

import pytest

from roomtone.testing import Assistant

CALENDAR = "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nEND:VCALENDAR\r\n"


async def save(assistant, table, **answers):
    sent = {"answers": answers, "save": True}
    response = await assistant.api.post(f"console/settings/{table}", json=sent)
    return json.loads(response.text.splitlines()[-1])


async def fields(assistant, table):
    sections = (await assistant.api.get("console/settings")).json()
    return next(section["fields"] for section in sections if section["table"] == table)


@pytest.mark.parametrize(
    ("table", "key", "value"),
    [("tools", "trusted", {"add": "a"}), ("mcp", "servers", "a"), ("tts", "cache", False)],
)
async def test_a_setting_with_no_step_cannot_be_changed(home, table, key, value):
    assistant = Assistant(home)
    async with assistant.running():
        assert "The page has no such" in (await save(assistant, table, **{key: value}))["reason"]
    assert not (home / "settings.toml").exists()


async def test_the_comments_in_a_list_outlast_a_change_to_it(home):
    listed = '[calendar]\nsources = [\n  "a.ics",  # Work\n  "b.ics",  # Home\n]\n'
    (home / "settings.toml").write_text(listed)
    for name in "abc":
        (home / f"{name}.ics").write_text(CALENDAR)
    async with Assistant(home).running() as assistant:
        first, _ = (await fields(assistant, "calendar"))[0]["items"]
        saved = await save(assistant, "calendar", sources={"add": "c.ics", "remove": [first]})
    assert saved == {"outcome": "saved_for_next_start"}
    assert (home / "settings.toml").read_text() == (
        '[calendar]\nsources = [\n  "b.ics",  # Home\n  "c.ics",\n]\n'
    )


async def test_a_volume_that_is_only_heard_is_put_back(home):
    async with Assistant(home).running() as assistant:
        await assistant.api.post("console/settings/volume", json={"answers": {"percent": "20"}})
        assert (await assistant.api.get("volume")).json() == {"percent": 70}
