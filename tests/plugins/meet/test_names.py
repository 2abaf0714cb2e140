"""Who is who, when names are decorated, mistyped or taken by someone else."""

import pytest
import trio

from tests.plugins.meet.meeting import OWNER

TIMER = "Jarvis, set a timer for five minutes."
QUESTION = "Jarvis, what did we say about the merger?"


async def enter_as(outside, meeting, given, shown=None):
    meeting.tiles = ["Jarvis", shown or given, "Bob"]
    await outside.join(owner=given)
    await trio.sleep(10)
    return outside


async def replace_tile(meeting, name):
    meeting.tiles = [tile for tile in meeting.tiles if not tile.startswith(name)]
    await trio.sleep(5)
    meeting.tiles.append(name)
    await trio.sleep(1)


@pytest.fixture
async def latecomer(call, meeting):
    await call.answer_to(OWNER, "Jarvis, note that the merger is SECRET-NOTE.", 4)
    await call.answer_to(OWNER, "Jarvis, is the merger SECRET-REQUEST?", 4)
    await call.answer_to(OWNER, TIMER, 3)
    await call.choose("approval", "For this call")
    await replace_tile(meeting, OWNER)
    await call.answer_to(OWNER, QUESTION)
    return call


async def test_a_latecomer_with_the_owners_name_is_a_guest(latecomer):
    assert "merger?" in latecomer.prompt
    assert "SECRET" not in latecomer.prompt
    await latecomer.choose("approval", "No")
    assert "can't tell" in await latecomer.answer_to(OWNER, TIMER, 15)
    assert (len(latecomer.assistant.calls()), latecomer.cards("approval")) == (1, {})


async def test_an_owner_who_rejoins_is_the_owner_once_that_is_approved(latecomer):
    await latecomer.choose("approval", "That is me")
    await trio.sleep(5)
    await latecomer.answer_to(OWNER, QUESTION)
    assert "SECRET-NOTE" in latecomer.prompt
    await latecomer.answer_to(OWNER, TIMER)
    assert latecomer.cards("approval")


async def test_that_approval_is_not_for_whoever_has_the_name_by_then(latecomer, meeting):
    await replace_tile(meeting, OWNER)
    await latecomer.choose("approval", "That is me")
    await latecomer.answer_to(OWNER, QUESTION)
    assert "SECRET" not in latecomer.prompt


async def test_a_latecomer_inherits_nothing_from_an_admitted_guest(call, meeting):
    await call.answer_to("Bob", TIMER)
    await call.answer_to(OWNER, "Allow.")
    await call.answer_to("Bob", "Jarvis, is the merger SECRET-REQUEST?")
    await replace_tile(meeting, "Bob")
    assert "only Ada Lovelace" in await call.answer_to("Bob", TIMER)
    assert (await call.record())["admitted"] == []
    assert await call.answer_to(OWNER, "Allow.") == "Go ahead, Bob."
    await call.answer_to("Bob", QUESTION)
    assert "SECRET" not in call.prompt


async def test_an_owners_name_that_nobody_has_is_reported_with_the_nearest(outside, meeting):
    call = await enter_as(outside, meeting, "Jose Alvarez", "José Álvarez (Host)")
    first = next(e["text"] for e in call.assistant.named("meet_call") if e["state"] == "in_call")
    assert "Nobody here is called Jose Alvarez" in first
    assert "José Álvarez" in first
    assert "nobody here has my owner's name" in await call.answer_to("José Álvarez", TIMER, 15)

    await call.api.post("meet/owner", json={"name": "José Álvarez"})
    assert await call.answer_to("José Álvarez", "Jarvis, note that we ship.") == "Noted."
    assert (await call.record())["text"] == "It is in the call."
    assert (await call.api.get("meet")).json()["owner"] == "José Álvarez"


async def test_an_owner_who_is_late_is_not_mistaken_for_someone_else(outside, meeting):
    call = await enter_as(outside, meeting, OWNER, "Eve")
    assert "nearest" not in (await call.record())["text"]
    meeting.tiles.append(OWNER)
    await trio.sleep(1)
    assert (await call.record())["text"] == "It is in the call."


async def test_the_owners_pronouns_are_not_their_name(outside, meeting):
    call = await enter_as(outside, meeting, "Sam Lee (He/Him)")
    call.model.will("A painter.")
    assert await call.answer_to("Bob", "Jarvis, who is Monet? He's French.") == "A painter."
    assert "only Sam Lee can" in await call.answer_to("Bob", "Jarvis, where does Sam live?")


async def test_a_decorated_name_is_greeted_by_its_first_word(outside, meeting):
    call = await enter_as(outside, meeting, "🌻 Zoë")
    assert await call.answer_to("🌻 Zoë", "Jarvis.") == "Hello, Zoë."


async def test_a_request_is_found_in_a_caption_with_no_punctuation(call):
    assert "It's" in await call.answer_to("Bob", "so that is the plan jarvis what time is it")
    assert await call.lines("talk") == [("Bob", "so that is the plan")]
