"""The transcript that the server keeps, and `roomtone console`."""

import re
import webbrowser
from pathlib import Path

import httpx
import pytest
import trio

from roomtone import Host, RoomtoneError, ToolCall
from roomtone_plugins.console.opening import open_in_browser
from roomtone_plugins.console.plugin import WEB
from roomtone_plugins.console.transcript import TURNS_KEPT


async def transcript(assistant):
    await trio.sleep(0.1)
    return (await assistant.api.get("console/transcript")).json()


async def test_a_late_page_gets_whole_turns_and_announcements_but_nothing_overheard(start):
    async with start("log.overheard=true") as assistant:
        await assistant.hear("this is none of its business", then=3)
        await assistant.exchange("jarvis set a timer for five minutes")
        await Host(assistant.app, "test").say("The washing is done.")
        turn, announcement = await transcript(assistant)
    assert (turn["heard"], turn["outcome"]) == ("set a timer for five minutes", "answered")
    assert [(call["name"], call["state"]) for call in turn["calls"]] == [("set_timer", "done")]
    assert turn["times"]["first_audio_ms"] > 0
    assert (announcement["outcome"], announcement["reply"]) == ("announced", "The washing is done.")


async def test_the_transcript_does_not_grow_without_end(assistant):
    for number in range(TURNS_KEPT + 1):
        await assistant.typed.ask(f"what is {number} plus 1")
    entries = await transcript(assistant)
    assert (len(entries), entries[0]["heard"]) == (TURNS_KEPT, "what is 1 plus 1")


async def test_the_token_is_on_no_browsers_command_line(monkeypatch):
    visits = []

    def browse(address):
        with httpx.Client(trust_env=False, verify=False) as client:
            visits.append(address)
            visits.append(client.get(f"{address}guess").status_code)
            visits.append(client.get(address).headers["location"])
        return True

    monkeypatch.setattr(webbrowser, "open", browse)
    await open_in_browser("http://127.0.0.1:1/console/#token=secret")
    while len(visits) < 3:  # noqa: ASYNC110
        await trio.sleep(0.01)
    assert "secret" not in visits[0]
    assert visits[1:] == [404, "http://127.0.0.1:1/console/#token=secret"]


async def test_with_no_browser_it_says_how_to_get_the_address(monkeypatch):
    monkeypatch.setattr(webbrowser, "open", lambda address: False)
    with pytest.raises(RoomtoneError, match="--print"):
        await open_in_browser("http://127.0.0.1:1/")


def test_the_kit_offers_no_name_that_the_manual_does_not():
    exports = " ".join(re.findall(r"export \{(.*?)\}", (WEB / "kit.js").read_text()))
    manual = (Path(__file__).parents[3] / "docs" / "console.md").read_text()
    table = manual.partition("| For | Names |")[2].partition("\n\n")[0]
    assert set(re.findall(r"\w+", exports)) <= set(re.findall(r"`(\w+)", table))


async def test_a_models_call_that_awaits_a_yes_has_not_failed(assistant):
    assistant.model.will([ToolCall("forget_everything", "{}"), ToolCall("get_time", "")])
    await assistant.typed.ask("I want a clean break with the past")
    (turn,) = await transcript(assistant)
    assert [(call["arguments"], call["state"]) for call in turn["calls"]] == [
        ({}, "unconfirmed"),
        ({}, "done"),
    ]


async def test_a_refused_body_is_described_in_no_validators_words(assistant):
    for route, body, detail in [
        ("tell", {}, "The text is wrong: it is missing."),
        ("stop", {"by": "x" * 65}, "The by is wrong: it is over the limit of 64 characters."),
        ("memory/delete", {"ids": ["one"]}, "The ids 0 is wrong: it must be a whole number."),
    ]:
        assert (await assistant.api.post(route, json=body)).json()["detail"] == detail
