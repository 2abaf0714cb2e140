import pytest
import trio

from roomtone_plugins.meetings import voice
from tests.plugins.meetings.site import Site

QUESTION = "Would you like to meet Buddy about how the build is going?"


@pytest.fixture
def site(assistant, tmp_path):
    return Site(assistant, tmp_path / "work")


async def asked(assistant, count=1):
    await assistant.until(lambda: len(assistant.named("spoken")) == count)
    return assistant.texts("spoken")[-1]


async def test_an_invite_is_asked_once_and_the_meeting_held_in_the_agents_voice(site, assistant):
    await site.begin()
    await site.event("task_completed", 1)
    assert await asked(assistant) == QUESTION
    await assistant.hear("yes please")
    with trio.fail_after(2):
        await assistant.until(lambda: assistant.state == "speaking")
    assert (await asked(assistant, 2)).startswith("Hi, I'm Buddy")
    assert not site.cards()

    assistant.model.will(['The dice **work**. {"title": "x"} ', "Are we done?"])
    await trio.sleep(1)
    assert await assistant.exchange("how are the dice") == "The dice work. Are we done?"
    assert await assistant.exchange("yes") == "Thanks. Bye!"
    assert assistant.voice.characters[-4:] == [1] * 4
    said = [message["content"] for message in (await site.get(await site.latest()))["messages"]]
    assert said[1:] == ["how are the dice", "The dice work. Are we done?", "yes", "Thanks. Bye!"]

    assistant.model.will("Paris.")
    assert await assistant.exchange("jarvis what is the capital of france") == "Paris."
    assert assistant.voice.characters[-1] == 0
    assert assistant.model.prompts[-1][-2].foreign


async def test_of_two_invites_an_answer_settles_only_the_one_that_was_asked(site, assistant):
    await site.begin(meeting_team=["media-agent"])
    await site.event("task_completed", 1)
    first = await asked(assistant)
    await assistant.hear("not now")
    second = await asked(assistant, 2)
    for meeting in await site.get("/meetings"):
        question = first if meeting["status"] == "declined" else second
        assert meeting["agentName"] in question
    await trio.sleep(25)
    assert (len(site.cards()), len(assistant.named("spoken"))) == (1, 2)


async def test_an_invite_is_not_spoken_into_a_meeting_and_its_card_still_works(site, assistant):
    await site.begin()
    await site.meet("doc-agent")
    await site.event("task_completed", 1)
    await trio.sleep(15)
    assert not assistant.named("spoken")
    await assistant.controls.choose(*site.cards(), "Join")
    assert (await asked(assistant)).startswith("Hi, I'm Buddy")


async def test_an_agent_is_called_by_name_and_gives_the_room_back(site, assistant, monkeypatch):
    monkeypatch.setattr(voice, "QUIET_SECONDS", 20)
    say = assistant.controls.tell
    await site.begin(custom_members=[{"name": "Sherlock"}])
    assert (await say("Start a meeting with Nobody.")).startswith("You can meet Buddy, Scribe")
    assert await say("Talk to me.") == "Unscripted."
    assert (await say("Let's talk to Pixel.")).startswith("Hi, I'm Pixel")
    assert (await say("Start a meeting with Sherlok.")).startswith("Hi, I'm Sherlock")
    assert (await say("Set a timer for an hour.")).startswith("Timer")
    assert [card.title for card in site.cards("meeting").values()] == ["Meeting with Sherlock"]
    await assistant.until(lambda: not site.cards("meeting"))
    assert [meeting["status"] for meeting in await site.get("/meetings")] == ["active"] * 2


async def test_saving_by_voice_asks_before_it_replaces_a_file(site, assistant):
    (theirs := site.workspace / "docs/a-dice-game.md").parent.mkdir(parents=True)
    theirs.write_text("Mine")
    await site.begin()
    await site.meet()
    assert await assistant.controls.tell("Replace it.") == "Unscripted."
    assert "replace it" in await assistant.controls.tell("Save it, please.")
    assert theirs.read_text() == "Mine"
    assert "saved" in await assistant.controls.tell("Replace it.")
    assert theirs.read_text().startswith("# A dice game")


async def test_escape_stops_an_agent_and_the_canvas_still_comes(site, assistant):
    assistant.model.embedded = True
    await site.begin()
    meeting = await site.meet()
    assistant.model.will(["One thing. Then ", 60, "another."])
    site.canvas.will_compose('{"title": "Dice"}')
    await assistant.hear("jarvis tell me all")
    await assistant.until(lambda: assistant.state == "speaking")
    await assistant.controls.stop("escape")
    await trio.sleep(1)
    now = await site.get(meeting)
    assert (now["messages"][-1]["content"], now["canvas"]["title"]) == ("One thing.", "Dice")
