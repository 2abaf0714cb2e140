from unittest.mock import Mock

import pytest
import trio

from roomtone import RoomtoneError

TELEVISION = "the minister told reporters that talks would go on through the night " * 12


@pytest.mark.parametrize(
    "sentence",
    [
        "Jarvis, set a timer for five minutes.",
        "Hey Jarvis set a timer for five minutes",
        "Set a timer for five minutes, Jarvis.",
    ],
)
async def test_the_name_works_at_either_end(assistant, sentence):
    assert await assistant.exchange(sentence) == "Timer set for 5 minutes."
    assert assistant.calls() == [("set_timer", {"seconds": 300})]
    assert len(assistant.named("wake")) == 1


async def test_the_bare_name_is_acknowledged_and_waits(assistant):
    await assistant.hear("Jarvis.", then=2)
    assert assistant.device.seconds_played > 0
    assert assistant.state == "listening"
    assert await assistant.exchange("Set a timer for one minute.") == "Timer set for 1 minute."
    assert assistant.named("heard")[0]["turn"] == assistant.named("wake")[0]["turn"]


@pytest.mark.parametrize(("keep", "clips"), [("true", 1), ("false", 0)])
async def test_what_was_taken_for_the_bare_name_is_kept_only_on_request(start, keep, clips):
    async with start(f"log.audio={keep}") as assistant:
        journal = assistant.app.journal = Mock()
        await assistant.hear("Jarvis.", then=2)
    assert journal.keep_audio.call_count == clips


async def test_the_bare_name_does_not_wait_for_ever(assistant):
    await assistant.hear("Jarvis.", then=12)
    await assistant.hear("Set a timer for one minute.", then=3)
    assert not assistant.named("heard")


async def test_an_early_transcript_has_no_effect_if_the_person_goes_on(assistant):
    await assistant.hear("Jarvis, set a timer for five minutes", then=0.14)
    await assistant.exchange("and thirty seconds.")
    assert assistant.calls() == [("set_timer", {"seconds": 330})]


async def test_a_long_pause_in_an_unfinished_request_does_not_cut_it_off(assistant):
    await assistant.hear("Jarvis, set a timer for", then=0.9)
    await assistant.exchange("two minutes.")
    assert assistant.calls() == [("set_timer", {"seconds": 120})]


async def test_a_one_word_answer_waits_no_longer_than_a_sentence(assistant):
    assistant.model.will("Shall I go on?", "Good.")
    await assistant.exchange("Jarvis, tell me a story.")
    await trio.sleep(1)
    assert await assistant.exchange("Yeah.") == "Good."
    sentence, word = (turn["endpoint_ms"] for turn in assistant.named("turn_done"))
    assert word <= sentence + 32


async def test_overheard_words_are_kept_out_of_events(assistant):
    await assistant.hear("My password is swordfish.", then=3)
    assert [(e["reason"], e["text"]) for e in assistant.named("ignored")] == [("not_addressed", "")]
    assert "swordfish" not in str(assistant.events)


async def test_a_sound_with_no_words_starts_no_turn_in_the_follow_up_window(assistant):
    await assistant.exchange("Jarvis, what time is it?")
    await assistant.hear("*sneeze", then=1.5)
    assert len(assistant.named("heard")) == 1
    await assistant.exchange("What day is it?")
    assert assistant.texts("heard")[-1] == "What day is it?"


async def test_a_television_cannot_hold_a_conversation(assistant):
    await assistant.exchange("Jarvis, what time is it?")
    for _ in range(8):
        await assistant.hear("And what happened next?", then=3)
    assert len(assistant.named("heard")) == 1 + 3


async def test_a_television_builds_no_backlog_and_the_name_is_still_heard(assistant):
    await assistant.hear(TELEVISION)
    assert not assistant.named("wake")
    assert max(len(text.split()) for text in assistant.recogniser.heard) < 35
    await assistant.hear("night. Jarvis, what time is it?")
    asked = trio.current_time()
    assistant.device.queue_speech(TELEVISION)
    await assistant.until(assistant.calls)
    assert assistant.calls() == [("get_time", {})]
    assert trio.current_time() - asked < 2


async def test_a_voice_over_a_television_is_not_run_together_with_it(assistant):
    await assistant.hear(TELEVISION)
    assistant.device.queue_speech("Jarvis, why is the sky blue", level=0.3)
    assistant.device.queue_speech(TELEVISION)
    await assistant.until(lambda: assistant.named("heard"))
    assert assistant.texts("heard")[0].startswith("why is the sky blue")
    assert "minister" not in assistant.texts("heard")[0]


async def test_a_faint_murmur_is_not_taken_for_the_request(assistant):
    assistant.device.queue_speech("Jarvis.", level=0.4)
    await trio.sleep(3)
    await assistant.hear("Thank you.", then=2)
    assert [event["reason"] for event in assistant.named("ignored")] == ["faint"]


async def test_a_request_past_the_limit_is_refused_aloud(assistant):
    await assistant.hear("Jarvis, please write down " + "one more thing " * 32, then=6)
    assert "too_long" in [event["reason"] for event in assistant.named("ignored")]
    assert not assistant.named("heard")
    assert "thirty seconds" in " ".join(assistant.voice.texts)


async def test_speech_from_before_a_mute_is_never_answered(assistant):
    await assistant.hear("Jarvis, set a timer for")
    await assistant.controls.mute(True)
    await assistant.hear("Jarvis, what time is it?", then=2)
    await assistant.controls.mute(False)
    await trio.sleep(3)
    assert not assistant.named("heard")
    assert await assistant.exchange("Jarvis, what time is it?")


async def test_a_restart_does_not_lift_the_mute(start):
    async with start() as assistant:
        await assistant.controls.mute(True)
    async with start() as assistant:
        await assistant.hear("Jarvis, what time is it?", then=2)
        assert assistant.state == "muted"
        assert not assistant.recogniser.heard


@pytest.mark.parametrize("fault", ["hang", RoomtoneError("It crashed.")])
async def test_a_failed_recogniser_is_rebuilt_and_the_audio_tried_again(assistant, fault):
    await assistant.exchange("Jarvis, what time is it?")
    await trio.sleep(10)
    assistant.recogniser.faults.append(fault)
    assert await assistant.exchange("Jarvis, set a timer for 1 minute") == "Timer set for 1 minute."
    assert len(assistant.named("recogniser_rebuilt")) == 1
    assert assistant.recogniser.starts == 2
    assert assistant.named("turn_done")[-1]["first_audio_ms"] < 3000


async def test_a_recogniser_that_returns_nothing_is_swapped_only_in_silence(assistant):
    assistant.recogniser.faults += ["blank"] * 3
    for _ in range(2):
        await assistant.hear("Jarvis, what time is it?", then=2)
    await assistant.hear("Jarvis, what time is it?", then=0.3)
    await assistant.hear("Well then what is it?")
    assert assistant.recogniser.starts == 1
    assistant.recogniser.faults += ["blank"] * 3
    for _ in range(3):
        await trio.sleep(12)
        await assistant.hear("Jarvis, what time is it?", then=2)
    assert assistant.recogniser.starts == 2
    assert await assistant.exchange("Jarvis, what time is it?")


async def test_digital_silence_is_reported_with_its_remedies_and_clears(assistant):
    assistant.device.room_tone = 0
    await assistant.until(lambda: assistant.state == "cannot_hear")
    reason = assistant.named("mic_lost")[0]["reason"]
    assert "unmute" in reason
    assert "permission" in reason
    assert await assistant.exchange("Jarvis, what time is it?")
    assert len(assistant.named("mic_recovered")) == 1
