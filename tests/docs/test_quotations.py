"""The words that the README and docs/talking.md quote in their prose do what is said of them."""

import pytest
import trio

from roomtone_plugins.speech.pronunciation import as_said
from tests.docs import manual

TESTED = set()
STORY = "The keeper climbed the stairs every single evening. He lit the great lamp at dusk."
CLEARED = "Cleared the shopping list of 2 things."
PIZZA_CALL = ("set_timer", {"seconds": 720, "name": "pizza"})


def quoting(names, *cases):
    """Gives a test its quotations, and notes that they have one."""
    for case in cases:
        TESTED.update([case] if isinstance(case, str) else case)
    return pytest.mark.parametrize(names, cases)


def test_each_quotation_has_a_test():
    assert manual.quotations() == TESTED


async def teach(assistant, sentence, meaning):
    return await assistant.api.post("lessons", json={"sentence": sentence, "meaning": meaning})


async def outcome_of_interrupting(assistant, words):
    earlier = len(assistant.named("turn_done"))
    assistant.model.will(STORY)
    await assistant.hear("Jarvis, tell me a story.")
    await assistant.until(lambda: assistant.device.sounding)
    await trio.sleep(1.5)
    await assistant.hear(words)
    await assistant.until(lambda: assistant.named("turn_done")[earlier:])
    await trio.sleep(2)
    return min(assistant.named("turn_done")[earlier:], key=lambda turn: turn["turn"])["outcome"]


async def ringing(assistant, alarm):
    await assistant.typed.ask(alarm)
    await assistant.until(lambda: assistant.device.sounding)


@quoting("words", "Jarvis, set a timer for five minutes")
async def test_the_first_request_works_spoken_or_typed(assistant, words):
    assert await assistant.exchange(words) == "Timer set for 5 minutes."
    await assistant.typed.ask(words)
    assert assistant.calls() == [("set_timer", {"seconds": 300})] * 2


@quoting("words", "good morning")
async def test_a_greeting_gets_the_briefing(afternoon, words):
    async with afternoon() as assistant:
        await assistant.typed.ask("remind me to call Sam at 5")
        assert "call Sam" in await assistant.exchange(f"Jarvis, {words}")


@quoting("hey", "hey")
async def test_the_name_may_come_first_or_last(assistant, hey):
    for name in ("Jarvis", f"{hey} Jarvis"):
        for words in (f"{name}, flip a coin.", f"Flip a coin, {name}."):
            await assistant.hear(words, then=3)
            await assistant.controls.stop("escape")
    assert [name for name, _ in assistant.calls()] == ["pick_at_random"] * 4


@quoting("words", "Jarvis is slow today")
async def test_talk_about_it_does_not_wake_it(assistant, words):
    await assistant.hear(words, then=3)
    assert [event["reason"] for event in assistant.named("ignored")] == ["not_addressed"]
    assert not assistant.named("wake")


@quoting("words", "how big is it?")
async def test_a_question_that_follows_on_needs_no_name(assistant, words):
    assistant.model.will("Jupiter.", "Eleven times as wide as the Earth.")
    await assistant.exchange("Jarvis, which is the largest planet?")
    assert await assistant.exchange(words) == "Eleven times as wide as the Earth."


@quoting(("first", "rest"), ("set a timer for one hour", "and twenty minutes"))
async def test_a_breath_leaves_one_timer(assistant, first, rest):
    await assistant.hear(f"Jarvis, {first}", then=0.9)
    await assistant.hear(rest, then=6)
    assert assistant.texts("spoken")[-1] == "Timer set for 1 hour and 20 minutes."
    assert (await assistant.typed.ask("what timers are running")).count("left") == 1


@quoting(("one", "other"), ("fifteen", "fifty"))
async def test_a_number_that_stays_in_doubt_is_asked_about(assistant, one, other):
    said = await assistant.exchange(f"Jarvis, set a timer for {one}|{other} minutes.")
    assert said.startswith("Shall I set a timer for 15 minutes?")


@quoting("words", ("stop", "cancel", "never mind", "be quiet", "enough", "hold on", "wait"))
async def test_a_cancel_word_stops_a_reply(assistant, words):
    for word in words:
        assert await outcome_of_interrupting(assistant, word) == "interrupted", word
    assert [event["by"] for event in assistant.named("stopped")] == ["voice"] * len(words)


@quoting("words", ("Hush", "pause"))
async def test_a_common_word_stops_it_only_with_the_name(assistant, words):
    for word in words:
        assert await outcome_of_interrupting(assistant, word) == "answered"
        assert await outcome_of_interrupting(assistant, f"Jarvis, {word}") == "interrupted"


@quoting("sound", "mhm")
async def test_it_carries_on_after_a_listeners_sound(assistant, sound):
    assert await outcome_of_interrupting(assistant, sound) == "answered"
    assert len(assistant.named("resumed")) == 1


@quoting("words", "go on")
async def test_a_long_answer_can_be_continued(assistant, words):
    answer = " ".join([STORY] * 6 + ["Then he slept."])
    assistant.model.will(answer)
    first = await assistant.exchange("Jarvis, tell me a story.")
    assert 300 < len(first) < len(answer)
    assert "Then he slept." not in first
    assert (await assistant.exchange(words)).endswith("Then he slept.")


@quoting("word", "code", "PIN", "call")
def test_a_number_is_spelled_only_beside_such_a_word(word):
    assert as_said(f"{word} 482913") == f"{word} four eight two, nine one three"
    assert as_said("about 482913") == "about 482913"


@quoting("openings", ("Okay, so", "the user", "I need to"))
async def test_reasoning_with_only_a_closing_tag_is_not_spoken(assistant, openings):
    for opening in openings:
        assistant.model.will([f"{opening} think of Rome. ", "It began early. ", 1, "</think>Old."])
        assert await assistant.exchange("Jarvis, how old is Rome?") == "Old."


@quoting("word", "Undo", "undo")
async def test_undo_brings_back_a_note_but_no_taught_sentence(assistant, word):
    await teach(assistant, "jot it", "add door code 4711 to the packing list")
    await assistant.typed.ask("make a note that the door code is 4711")
    assert "Deleted" in await assistant.exchange("Jarvis, delete the note about the door code")
    await assistant.exchange(word)
    assert "4711" in await assistant.typed.ask("read my notes")
    assert (await assistant.api.get("lessons")).json() == []


@quoting("words", "stop", "cancel the alarm")
async def test_ending_the_ringing_keeps_a_repeating_alarm(afternoon, words):
    async with afternoon() as assistant:
        await ringing(assistant, "set an alarm for 2:01 pm every day")
        await assistant.hear(words if words == "stop" else f"Jarvis, {words}", then=6)
        played = assistant.device.seconds_played
        await trio.sleep(20)
        assert assistant.device.seconds_played == played
        assert "2:01 PM every day" in await assistant.typed.ask("what alarms do I have")


@quoting("words", "cancel the alarm")
async def test_cancelling_a_repeating_alarm_asks_how_much(afternoon, words):
    async with afternoon() as assistant:
        await assistant.typed.ask("set an alarm for 7 am every day")
        said = await assistant.exchange(f"Jarvis, {words}")
        assert said.endswith("Just the next one, or all of them?")


@quoting("word", "snooze")
async def test_a_snoozed_alarm_rings_ten_minutes_later(afternoon, wall, word):
    async with afternoon() as assistant:
        await ringing(assistant, "set an alarm for 2:01 pm")
        await assistant.hear(f"Jarvis, {word}", then=10)
        played = assistant.device.seconds_played
        wall.jump(570)
        await trio.sleep(10)
        assert assistant.device.seconds_played == played
        await assistant.until(lambda: assistant.device.sounding, within=30)


@quoting(
    ("sentence", "meaning", "um", "please", "digit", "word"),
    ("pizza time", "set a pizza timer for twelve minutes", "um", "please", "2", "two"),
)
async def test_a_taught_sentence_works_however_it_is_put(
    assistant, sentence, meaning, um, please, digit, word
):
    await teach(assistant, sentence, meaning)
    await teach(assistant, f"plan {digit}", meaning)
    for words in (sentence, f"{um}, {sentence} {please}", f"plan {word}"):
        await assistant.exchange(f"Jarvis, {words}")
    assert assistant.calls() == [PIZZA_CALL] * 3


@quoting("day", "tomorrow")
async def test_a_taught_meaning_moves_with_the_day(afternoon, wall, day):
    async with afternoon() as assistant:
        await teach(assistant, "look ahead", f"what's the date {day}")
        assert "March 4th" in await assistant.typed.ask("look ahead")
        wall.jump(24 * 3600)
        assert "March 5th" in await assistant.typed.ask("look ahead")


@quoting("words", ("stop", "go on", "yes"))
async def test_the_words_that_steer_it_cannot_be_taught(assistant, words):
    for word in words:
        assert (await teach(assistant, word, "flip a coin")).is_client_error
        assert (await teach(assistant, "zap", word)).is_client_error


@quoting("opening", "the door code is")
async def test_a_new_fact_replaces_the_one_that_began_alike(assistant, opening):
    for code in ("1234", "now 4711"):
        await assistant.typed.ask(f"remember that {opening} {code}")
    facts = (await assistant.api.get("memory")).json()
    assert [fact["text"] for fact in facts] == [f"{opening} now 4711"]


@quoting(("unclear", "clear"), ("yes", "go ahead"), ("yes", "do it"))
async def test_a_risky_action_needs_more_than_a_spoken_yes(assistant, unclear, clear):
    await assistant.typed.ask("add milk and eggs to the shopping list")
    question = await assistant.exchange("Jarvis, clear the shopping list.")
    assert await assistant.exchange(unclear) == question
    assert await assistant.exchange(clear) == CLEARED


@quoting("word", "yes")
async def test_a_yes_is_enough_typed_or_for_a_smaller_thing(assistant, word):
    for text in ("add milk and eggs to the shopping list", "clear the shopping list"):
        await assistant.typed.ask(text)
    assert await assistant.typed.ask(word) == CLEARED
    await assistant.typed.ask("set a timer for five minutes and a timer for ten minutes")
    assert await assistant.exchange("Jarvis, cancel all timers.") == "Shall I cancel all 2 timers?"
    assert (await assistant.exchange(word)).startswith("Cancelled")
