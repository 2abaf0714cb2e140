import json
import sys
from unittest.mock import AsyncMock

import pytest
import trio
import trio.lowlevel
from markdown_it import MarkdownIt

from roomtone import RoomtoneError
from roomtone.storage.journal import Journal, read_entries
from roomtone.testing import ScriptedModel
from roomtone_plugins.meet import records
from roomtone_plugins.meet.chrome import Chrome
from roomtone_plugins.meet.markdown import as_markdown
from roomtone_plugins.meet.outcomes import CallOverError, Outcome
from roomtone_plugins.meet.records import Kind, Line, Record
from roomtone_plugins.meet.summary import summarise
from roomtone_plugins.meet.view import View
from tests.plugins.meet.meeting import LINK, OWNER, controls, tiles


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ({"url": LINK}, "owner's name"),
        ({"url": LINK, "owner": " (host) "}, "owner's name"),
        ({"url": LINK, "owner": "you"}, "cannot be"),
        pytest.param(
            {"url": LINK, "owner": OWNER, "show": True},
            "no screen",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="there is always a screen"),
        ),
        ({"url": "https://other.example/", "owner": OWNER}, "not a Meet link"),
    ],
)
async def test_a_wrong_request_starts_nothing(outside, request_, cause):
    answer = await outside.api.post("meet/join", json=request_)
    assert (answer.status_code, outside.states) == (422, [])
    assert cause in answer.json()["detail"]


async def test_a_second_join_replaces_the_first_only_when_told_to(call, meeting):
    other = {"url": "http://localhost:9/other"}
    assert (await call.api.post("meet/join", json=other)).status_code == 409
    await call.api.post("meet/join", json={"url": "nonsense", "replace": True})
    assert call.states[-1] == "in_call"
    second = (await call.api.post("meet/join", json=other | {"replace": True})).json()
    await trio.sleep(1)
    assert (second["owner"], meeting.tabs_open, meeting.pressed) == (OWNER, 1, ["Leave call"])
    listed = (await call.api.get("meet/calls")).json()
    assert [(each["id"], each["outcome"]) for each in listed] == [(2, None), (1, "left")]


async def test_a_failed_join_leaves_what_it_saw_and_frees_the_room(outside, meeting, home):
    meeting.show(View(controls("Try again"), "You can't join this video call"))
    await outside.join()
    ending, folder = await outside.ending(), home / "meet" / "call-1"
    assert ending["outcome"] == "blocked"
    assert str(folder) in ending["text"]
    assert json.loads((folder / "labels.json").read_text())["controls"][0]["label"] == "Try again"
    assert (folder / "screenshot.png").exists()
    assert (outside.assistant.state, outside.cards("call"), meeting.tabs_open) == ("idle", {}, 0)
    await outside.api.delete("meet/calls/1")
    assert not folder.exists()


@pytest.mark.parametrize(
    "page", [View(controls("Join now"), account=OWNER), View(controls("Join here too"))]
)
async def test_the_owners_own_account_is_mentioned_before_it_asks_to_join(outside, meeting, page):
    meeting.show(page)
    await outside.join()
    await outside.assistant.until(lambda: meeting.pressed)
    assert "signed in as you" in outside.assistant.texts("meet_call")[-1]


@pytest.mark.parametrize(
    ("fault", "outcome"),
    [(CallOverError(Outcome.BROWSER_CRASHED), "browser_crashed"), (KeyError(), "interrupted")],
)
async def test_a_fault_during_an_answer_ends_the_call_and_nothing_else(
    call, meeting, fault, outcome
):
    call.model.will([30, "Late."])
    await meeting.say(OWNER, "Jarvis, is it a good plan?", then=2)
    meeting.failure = fault
    assert (await call.ending())["outcome"] == outcome
    assert not call.assistant.status.problems
    meeting.failure = None
    await call.join()
    await call.assistant.until(lambda: call.states[-1] == "in_call")


async def test_sent_back_to_the_waiting_room_it_waits_and_then_goes_on(call, meeting):
    words = "Please wait until a meeting host brings you into the call"
    meeting.covered_by = View(controls("Leave call"), words, tiles=tiles("Jarvis"))
    await trio.sleep(45)
    assert call.states[-1] == "waiting"
    meeting.covered_by = None
    assert await call.answer_to(OWNER, "Jarvis, note that it is back.") == "Noted."
    assert (call.states[-3:], len(call.spoken)) == (["in_call", "waiting", "in_call"], 2)


async def test_no_call_begins_while_its_browser_is_open_for_signing_in(outside, monkeypatch):
    closed = trio.Event()
    monkeypatch.setattr(Chrome, "sign_in", lambda _: closed.wait())
    async with trio.open_nursery() as nursery:
        nursery.start_soon(outside.api.post, "meet/login")
        await trio.sleep(1)
        refused = await outside.api.post("meet/join", json={"url": LINK, "owner": OWNER})
        closed.set()
    assert "Close that window" in refused.json()["detail"]
    await outside.enter()
    assert (await outside.api.post("meet/login")).status_code == 409


async def test_it_leaves_when_the_owner_says_so(call, meeting):
    assert await call.answer_to(OWNER, "Jarvis, you can leave now.", 3) == "Goodbye."
    assert ((await call.ending())["outcome"], meeting.pressed) == ("left", ["Leave call"])
    assert (await call.lines("reply"))[-1] == ("Jarvis", "Goodbye.")


async def test_the_last_words_before_the_host_ends_the_call_are_kept(call, meeting):
    await meeting.say("Bob", "So we ship on Friday.")
    meeting.show(View(text="Your host ended the meeting for everyone"))
    assert (await call.ending())["outcome"] == "ended"
    assert await call.lines("talk") == [("Bob", "So we ship on Friday.")]


async def test_it_leaves_when_alone_but_not_while_anyone_is_heard(call, meeting):
    meeting.tiles = ["Jarvis (You)"]
    for _ in range(2):
        await meeting.say("Bob", "My tile is hidden.", then=20)
    assert call.states[-1] == "in_call"
    assert (await call.ending(within=15))["outcome"] == "alone"


async def test_a_crash_loses_nothing_that_was_said(attend, meeting, monkeypatch):
    async with attend() as outside:
        call = await outside.enter()
        await meeting.say("Bob", "We ship on Friday.", then=1.5)
        await call.answer_to(OWNER, "Jarvis, what time is it?", 12)
        monkeypatch.setattr(records.Records, "save", AsyncMock())
    async with attend() as again:
        record = await again.record()
    assert (record["outcome"], record["turns"]) == ("interrupted", 1)
    assert record["participants"] == [OWNER, "Bob", "Eve"]
    assert record["ended"] - record["started"] > 10
    assert record["seconds_spoken"] > 3
    assert [line["kind"] for line in record["lines"]] == ["reply", "talk", "request", "reply"]


async def test_a_call_is_summarised_afterwards_or_when_the_model_is_back(call, meeting):
    await call.answer_to(OWNER, "Jarvis, action item: Ada books the room.", 3)
    call.model.will_compose(
        [RoomtoneError("down")], "We ship.\n- **Action:** Bob tests.\nAction: none"
    )
    assert (await call.api.post("meet/calls/1/summary")).status_code == 409
    await call.api.post("meet/leave")
    await trio.sleep(1)
    assert (len(call.model.briefs), (await call.record())["summary"]) == (1, None)
    assert (await call.api.post("meet/calls/1/summary")).json()["summary"] == "We ship."
    document = (await call.api.get("meet/calls/1/markdown")).json()["markdown"]
    assert "- [ ] Ada books the room.\n- [ ] Bob tests.\n\n" in document


@pytest.mark.parametrize(
    "tasks",
    [
        "Action items:\n- Bob tests.\n- Ada books.",
        "## Action Items\n\n1. Bob tests.\n2) Ada books.",
        "**Actions:**\r\n* [ ] Bob tests.\r\n* Action: Ada books.",
    ],
)
async def test_tasks_listed_under_a_heading_are_not_taken_for_prose(call, meeting, tasks):
    await call.answer_to(OWNER, "Jarvis, what time is it?", 3)
    call.model.will_compose(f"- We ship.\n{tasks}\nAll agreed.")
    await call.api.post("meet/leave")
    await trio.sleep(1)
    summary = await call.record()
    assert summary["summary"] == "- We ship. All agreed."
    assert summary["action_items"] == ["Bob tests.", "Ada books."]


async def test_a_long_call_is_summarised_whole_in_pieces_that_fit(wall):
    model = ScriptedModel()
    model.context_tokens = 1024
    model.will_compose(*(f"{'Wordy. ' * 300}\nAction: Task {n}" for n in range(200)))
    lines = [Line(0, Kind.TALK, "Bob", f"Point {n} is made.") for n in range(600)]
    summary = await summarise(model, [*lines, Line(0, Kind.TALK, "Eve", "x" * 9000)])
    sizes = [sum(len(message.text) for message in brief) for brief in model.briefs]
    assert max(sizes) < 2.5 * 1024
    assert all(f"Point {n} " in str(model.briefs) for n in (0, 300, 599))
    assert summary.action_items[:2] == ["Task 0", "Task 1"]


def test_nobodys_words_become_markup_in_the_export():
    words = ["# Fired", "1. <img src=x> ![a](http://b) `c` *d*", "---", "+ a\n## b &amp; |"]
    lines = [Line(0, kind, text, text) for text in words for kind in (Kind.TALK, Kind.NOTE)]
    record = Record(1, LINK, OWNER, "Jarvis", 0, summary=words[0], participants=words)
    tokens = MarkdownIt().parse(as_markdown(record, lines))
    inline = {child.type for token in tokens for child in token.children or ()}
    assert inline == {"text", "strong_open", "strong_close"}
    assert sum(token.type == "heading_open" for token in tokens) == 4
    assert not {"hr", "ordered_list_open"} & {token.type for token in tokens}


async def test_deleting_a_call_leaves_no_copy_in_the_database(call, home):
    await call.answer_to("Bob", "The code is zebrafish.", 2)
    assert (await call.api.delete("meet/calls/1")).status_code == 409
    await call.api.post("meet/leave")
    await call.api.delete("meet/calls/1")
    assert (await call.api.get("meet/calls/1")).status_code == 404
    assert not any(b"zebrafish" in file.read_bytes() for file in home.glob("roomtone.db*"))
    assert call.assistant.named("erased")


async def test_a_thousand_and_first_call_deletes_none_and_all_can_be_listed(outside):
    await outside.assistant.app.store.execute(
        "meet",
        "WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 1000)"
        " INSERT INTO meet_calls (url, owner, name, started, ended, outcome, text)"
        " SELECT '', '', '', i, i, 'left', '' FROM n",
    )
    await outside.join()
    await outside.api.post("meet/leave")
    await trio.sleep(1)

    async def listed(query=""):
        return [each["id"] for each in (await outside.api.get(f"meet/calls{query}")).json()]

    assert await listed() == list(range(1001, 951, -1))
    assert len(await listed("?limit=2000")) == 1001


async def test_deleting_a_call_leaves_the_log_lines_of_the_others(outside, meeting, home):
    app = outside.assistant.app
    with Journal(home / "logs").open() as app.journal:
        app.bus.observe(app.journal.note)
        for animal in ("aardvark", "badger", "cheetah"):
            meeting.rows.clear()
            call = await outside.enter()
            await call.answer_to(OWNER, f"Jarvis, what is a {animal}?", 3)
            await call.api.post("meet/leave")
            await trio.sleep(1)
        await outside.api.delete("meet/calls/2")
    entries = read_entries(home / "logs")
    assert {entry["call"] for entry in entries if "call" in entry} == {1, 3}
    assert [word in str(entries) for word in ("aardvark", "badger", "cheetah")] == [
        True,
        False,
        True,
    ]
