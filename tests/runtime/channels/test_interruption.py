import pytest
import trio

from roomtone import Priority, RoomtoneError

STORY = [
    "The keeper climbed the stairs every single evening.",
    "He lit the great lamp at dusk.",
    "Then he watched the ships go by until the morning came.",
]


async def begin(assistant, clauses=STORY, seconds=1.5):
    assistant.model.will(" ".join(clauses))
    await assistant.hear("Jarvis, tell me a story.")
    await assistant.until(lambda: assistant.device.sounding)
    await trio.sleep(seconds)


async def outcome(assistant):
    await assistant.until(lambda: assistant.named("turn_done"))
    return min(assistant.named("turn_done"), key=lambda turn: turn["turn"])["outcome"]


@pytest.mark.parametrize("words", ["Stop.", "Never mind.", "Okay, cancel.", "Jarvis, hush."])
async def test_a_cancel_word_pauses_at_once_and_stops_for_good(assistant, words):
    await begin(assistant)
    assistant.device.queue_speech(words)
    await trio.sleep(0.15)
    assert not assistant.device.sounding
    played = assistant.device.seconds_played
    await trio.sleep(10)
    assert await outcome(assistant) == "interrupted"
    assert assistant.named("stopped")[0]["by"] == "voice"
    assert assistant.device.seconds_played == played


@pytest.mark.parametrize("sound", ["Mhm.", "*cough", "Hush.", "the stairs every single"])
async def test_a_backchannel_a_cough_hush_or_an_echo_resumes_the_clause(assistant, sound):
    await begin(assistant)
    await assistant.hear(sound)
    assert await outcome(assistant) == "answered"
    assert len(assistant.named("barge_in")) == len(assistant.named("resumed")) == 1
    assert assistant.texts("spoken") == [" ".join(STORY)]
    assert assistant.device.seconds_played > 0.32 * len(" ".join(STORY).split()) + 1


async def test_a_cough_just_before_the_reply_does_not_lose_it(assistant):
    assistant.model.will([2, "Here it is."])
    await assistant.hear("Jarvis, tell me a story.", then=2.2)
    await assistant.hear("*cough")
    assert await outcome(assistant) == "answered"
    assert assistant.texts("spoken") == ["Here it is."]


async def test_a_second_unclear_word_stops_it(assistant):
    await begin(assistant)
    await assistant.hear("Dog.", then=1.5)
    assert assistant.device.sounding
    await assistant.hear("Duck.")
    assert await outcome(assistant) == "interrupted"


async def test_two_barks_in_a_row_are_not_a_person_insisting(assistant):
    await begin(assistant)
    await assistant.hear("Wolf.", then=0.6)
    await assistant.hear("Roof.")
    assert await outcome(assistant) == "answered"
    assert len(assistant.named("resumed")) == 2


async def test_a_request_that_shares_words_with_the_reply_interrupts_it(assistant):
    await begin(assistant, ["Deleting the staging files from the build server right now."])
    await assistant.hear("Delete the file.", then=2)
    assert assistant.texts("heard")[-1] == "Delete the file."
    assert await outcome(assistant) == "interrupted"


async def test_history_holds_only_what_was_heard(assistant):
    await begin(assistant, ["One two three four five six seven eight nine ten eleven."], 1.65)
    assistant.app.stop("escape")
    await outcome(assistant)
    await assistant.exchange("Jarvis, where were you?")
    *_, cut, following = assistant.model.prompts[-1]
    assert "interrupted" in following.text
    assert "four" in cut.text
    assert "seven" not in cut.text


async def test_its_own_stop_does_not_stop_it_but_a_persons_does(assistant):
    clause = "Stop. Look both ways and then cross the road with very great care indeed."
    await begin(assistant, [clause], seconds=0.1)
    await assistant.hear("Stop.", then=3)
    assert assistant.device.sounding
    await assistant.hear("Stop.")
    assert await outcome(assistant) == "interrupted"


async def test_its_own_name_does_not_wake_it_but_a_persons_does(assistant):
    clause = "Jarvis is my name and I live in this room with all of you every day."
    await begin(assistant, [clause], seconds=0.1)
    await assistant.hear("Jarvis.", then=3)
    assert len(assistant.named("wake")) == 1
    await assistant.hear("Jarvis.", then=2)
    assert len(assistant.named("wake")) == 2


async def test_the_tail_of_a_long_reply_is_not_a_follow_up(assistant):
    await begin(assistant)
    await outcome(assistant)
    await assistant.hear("He lit the great lamp.", then=3)
    assert [event["reason"] for event in assistant.named("ignored")] == ["echo"]


async def test_other_peoples_talk_cannot_keep_it_from_finishing(assistant):
    await begin(assistant)
    assistant.device.queue_speech("the minister said that talks would go on all night long " * 10)
    assert await outcome(assistant) == "answered"
    assert assistant.device.talking


async def test_escape_cancels_a_turn_that_is_still_thinking(assistant):
    assistant.model.will([30, "Too late."])
    await assistant.hear("Jarvis, think hard.", then=2)
    assert assistant.state == "thinking"
    assistant.app.stop("escape")
    await trio.sleep(40)
    assert await outcome(assistant) == "interrupted"
    assert assistant.device.seconds_played == 0
    assert await assistant.exchange("Jarvis, what time is it?")


async def test_escape_closes_the_follow_up_window(assistant):
    await assistant.exchange("Jarvis, what time is it?")
    assistant.app.stop("escape")
    await assistant.hear("What day is it?", then=2)
    assert len(assistant.named("heard")) == 1


async def test_an_announcement_waits_for_the_reply_and_can_expire(assistant):
    results = {}

    async def announce(text, priority, expires_in):
        results[text] = await assistant.app.room.announcer.say([text], priority, expires_in, 0)

    await begin(assistant)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(announce, "Stale.", Priority.NOTICE, 1)
        nursery.start_soon(announce, "Notice.", Priority.NOTICE, 60)
        await trio.sleep(0.1)
        nursery.start_soon(announce, "Alarm.", Priority.ALARM, 60)
    assert assistant.texts("spoken") == [" ".join(STORY), "Alarm.", "Notice."]
    assert not results["Stale."].finished


async def test_a_failing_voice_sounds_a_tone_and_the_text_is_still_shown(assistant):
    assistant.voice.fault = RoomtoneError("No voice.")
    assistant.model.will("First thing. Second thing.")
    assert await assistant.exchange("Jarvis, say two things.") == ""
    assert assistant.texts("reply") == ["First thing.", "Second thing."]
    assert 0.2 < assistant.device.seconds_played < 0.4


async def test_the_next_clause_is_ready_before_the_first_has_played(assistant):
    await begin(assistant, seconds=0.5)
    assert STORY[1] in assistant.voice.texts
