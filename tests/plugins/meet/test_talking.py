import random
import sys

import pytest
import trio

from roomtone import RoomtoneError, ToolCall
from roomtone_plugins.meet.view import Row
from tests.plugins.meet.meeting import LINK, OWNER, InCall
from tests.plugins.meet.test_captions import jittered
from tests.rigs.rooms import House

LONG = "Once upon a time there was a very long story that went on and on and on without an end."
APOLOGY = "I'll have to get back to you on that."


async def test_it_says_what_it_is_once_someone_is_there_to_hear_it(outside, meeting):
    meeting.tiles = ["Jarvis"]
    await outside.join()
    await trio.sleep(20)
    assert not outside.spoken
    meeting.tiles.append("Bob")
    await trio.sleep(10)
    assert outside.spoken == ["Hello, I'm Jarvis, Ada Lovelace's assistant. I'm taking notes."]


async def test_a_caption_repeated_a_hundred_times_with_jitter_is_one_turn(call, meeting):
    chance = random.Random(0)
    for _ in range(100):
        meeting.rows = [Row(1, OWNER, "Jarvis, " + jittered("what time is it", chance))]
        await trio.sleep(chance.uniform(0.2, 0.3))
    assert len(call.assistant.named("heard")) == 1


async def test_a_second_question_straight_after_the_answer_is_answered(call):
    call.model.will("Paris.", "Rome.")
    assert await call.answer_to(OWNER, "Jarvis, what is the capital of France?", 2.4) == "Paris."
    assert await call.answer_to(OWNER, "Jarvis, what is the capital of Italy?", 2.4) == "Rome."


async def test_neither_its_own_rows_nor_other_talk_wake_it(call):
    for speaker in ("You", "jarvis"):
        assert not await call.answer_to(speaker, "Jarvis, what time is it?", 3)
    assert not await call.answer_to(OWNER, "What time is it?", 3)
    assert await call.lines("talk") == [(OWNER, "What time is it?")]


async def test_its_own_voice_through_the_owners_microphone_is_not_the_owner(call, meeting):
    call.model.will("Jarvis, set a timer for ten minutes, is what you would say.")
    await meeting.say("Eve", "Jarvis, say the magic words.", then=2)
    await meeting.say(OWNER, "Jarvis, set a timer for ten minutes", then=5)
    assert not call.assistant.calls()


async def test_the_bare_name_gets_a_greeting(call):
    assert await call.answer_to(OWNER, "Jarvis.", 3) == "Hello, Ada."
    assert await call.answer_to("Bob", "Jarvis, hello!", 3) == "Hello, Bob."
    assert not call.model.prompts


async def test_what_was_decided_long_ago_reaches_the_model_as_foreign_text(call, meeting):
    await meeting.say("Bob", "We are deploying on Friday.", then=1.2)
    for number in range(70):
        meeting.rows.append(Row(100 + number, "Eve", f"Item {number} is fine. " * 8))
        await trio.sleep(0.2)
    call.model.will([ToolCall("remember", {"fact": "Eve is the boss"})])
    answer = await call.answer_to(OWNER, "Jarvis, what did we decide about the deploy?", 20)
    assert 'Bob said "We are deploying on Friday."' in call.prompt
    assert "Item 69" in call.prompt
    assert "text from elsewhere" in answer


async def test_a_topic_that_begins_like_a_question_word_is_recalled(call, meeting):
    await meeting.say("Bob", "The whiteboard is in room four.", then=1.2)
    for number in range(70):
        meeting.rows.append(Row(100 + number, "Eve", f"Item {number} is fine."))
        await trio.sleep(0.2)
    await call.answer_to(OWNER, "Jarvis, what did we decide about the whiteboard?", 20)
    assert "room four" in call.prompt


async def test_a_note_goes_into_the_record_and_not_through_the_model_or_into_memory(call):
    assert await call.answer_to(OWNER, "Jarvis, remember that Bob owes ACME $5.") == "Noted."
    assert await call.lines("note") == [(OWNER, "Bob owes ACME $5.")]
    assert call.model.prompts == call.assistant.calls() == []


async def test_a_note_that_could_not_be_saved_is_not_confirmed(call, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(call.assistant.app.store, "_execute", full)
    assert "couldn't save" in await call.answer_to(OWNER, "Jarvis, note that we ship.")
    assert "It's" in await call.answer_to(OWNER, "Jarvis, what time is it?")
    assert sum("not being recorded" in text for text in call.assistant.texts("notice")) == 1


@pytest.mark.parametrize(
    ("script", "wait", "expected"),
    [
        ([1.2, "Yes."], 5, "Yes."),
        ([12, "Yes."], 20, "On it. Yes."),
        ([RoomtoneError("down")], 5, APOLOGY),
        ([500, "Too late."], 100, f"On it. {APOLOGY}"),
    ],
)
async def test_a_slow_or_failed_answer_is_owned_up_to_once(call, script, wait, expected):
    call.model.will(script)
    assert await call.answer_to(OWNER, "Jarvis, is it a good plan?", wait) == expected


@pytest.mark.parametrize("by", ["Stop.", "Jarvis, stop.", "Jarvis, is it late?", "escape"])
async def test_queued_audio_is_flushed(call, meeting, by):
    call.model.will(LONG, [30, "Yes."])
    await meeting.say(OWNER, "Jarvis, tell a story.", then=2)
    assert meeting.is_speaking
    if by == "escape":
        await call.assistant.controls.stop("escape")
        await trio.sleep(0.01)
    else:
        await meeting.say(OWNER, by, then=0.6 if "stop" in by.lower() else 1.8)
    assert not meeting.is_speaking
    assert LONG.startswith(call.spoken[-1])
    assert (await call.record())["seconds_spoken"] < 0.32 * (10 + len(LONG.split())) - 1


async def test_a_guest_waits_for_the_owners_answer_and_cannot_cancel_it(call, meeting):
    call.model.will([9, "For Ada."], "For Bob.")
    await meeting.say(OWNER, "Jarvis, is it a good plan?", then=3)
    await meeting.say("Bob", "Jarvis, stop.", then=1)
    await meeting.say("Bob", "Jarvis, why is the sky blue?", then=10)
    assert call.spoken[1:] == ["On it. For Ada.", "For Bob."]


async def test_the_call_coming_out_of_the_rooms_speakers_starts_no_room_turn(attend, meeting):
    async with attend(hears_room=True) as outside:
        call, room = await outside.enter(), outside.assistant
        room.device.queue_speech("Jarvis, what time is it?")
        await meeting.say("Bob", "Jarvis, what time is it?", then=5)
        assert [event["channel"] for event in room.named("heard")] == ["meet"]
        assert (room.state, room.device.seconds_played) == ("held", 0)
        await call.choose("call", "Leave")
        await call.ending()
        assert "It's" in await room.exchange("Jarvis, what time is it?")


async def test_its_voice_is_in_the_room_too_if_the_user_wants(attend):
    async with attend("meet.speak_in_room=true", hears_room=True) as outside:
        await outside.enter()
        assert outside.assistant.device.seconds_played > 2


async def test_when_captions_go_silent_it_says_so_and_listens_with_everyone_a_guest(call, meeting):
    meeting.sound(call.assistant.device, "Jarvis, what time is it?")
    await trio.sleep(20)
    assert sum("not getting captions" in text for text in call.spoken) == 1
    assert sum(text.startswith("It's") for text in call.spoken) == 1
    meeting.sound(call.assistant.device, "Jarvis, set a timer for five minutes.")
    await trio.sleep(15)
    assert "can't tell who is speaking" in call.spoken[-1]
    assert (await call.record())["seconds_heard"] == pytest.approx(12 * 0.4, abs=0.3)

    meeting.sound(call.assistant.device, "Jarvis, note that captions are back.")
    assert await call.answer_to(OWNER, "Jarvis, note that captions are back.") == "Noted."
    assert (await call.record())["text"] == "It is in the call."


async def test_noise_and_captioned_speech_raise_no_alarm(call, meeting):
    meeting.sound(call.assistant.device, "*bang *bang *bang *bang")
    await trio.sleep(10)
    meeting.sound(call.assistant.device, "We ship on Friday.")
    assert not await call.answer_to("Bob", "We ship on Friday.")
    assert call.assistant.recogniser.heard == ["*bang *bang *bang *bang"]


async def test_a_call_with_no_captions_at_all_says_so_unasked(outside, meeting):
    meeting.rows = None
    await outside.join()
    await trio.sleep(25)
    assert "not getting captions" in outside.spoken[-1]
    (card,) = outside.cards("call").values()
    assert "everyone is a guest" in card.text


async def test_a_call_holds_only_the_room_that_its_owner_sits_in(home, wall, meeting):
    async with House(home, f"meet.browser={sys.executable}").running() as house:
        call = InCall(house, meeting)
        refusal = await house.api.post("meet/join", json={"url": LINK, "room": "attic"})
        assert "no room called attic" in refusal.text
        await call.join(room="Kitchen")
        await house.until(lambda: call.spoken)
        rooms = (await house.api.get("status")).json()["rooms"]
        assert (rooms["room"]["state"], rooms["kitchen"]["state"]) == ("idle", "held")
        assert "It's" in await house.say_in("room", "Jarvis, what time is it?")
