"""What it takes without the name: the rest of a request, and what follows on from an answer."""

from typing import Literal

import pytest
import trio

from roomtone import tool
from roomtone.testing import plugin
from roomtone.understanding.continuations import follows_on


@pytest.mark.parametrize("pause", [0.5, 0.9, 1.4])
@pytest.mark.parametrize(
    ("first", "rest", "reply"),
    [
        (
            "set a timer for one hour.",
            "And twenty minutes.",
            "Timer set for 1 hour and 20 minutes.",
        ),
        ("set a timer for ten minutes", "called pasta", "Pasta timer set for 10 minutes."),
    ],
)
async def test_words_after_a_pause_amend_the_request(assistant, pause, first, rest, reply):
    await assistant.hear(f"Jarvis, {first}", then=pause)
    await assistant.hear(rest, then=6)
    assert assistant.texts("spoken")[-1] == reply
    assert (await assistant.typed.ask("what timers are running")).count("left") == 1


@pytest.mark.parametrize("pause", [0.5, 1.2])
@pytest.mark.parametrize("rest", ["Oh, never mind.", "Actually, don't bother, it's done."])
async def test_a_request_that_is_taken_back_after_a_pause_is_undone(assistant, pause, rest):
    await assistant.hear("Jarvis, set a timer for five minutes.", pause)
    await assistant.hear(rest, 5)
    assert "no timer" in (await assistant.typed.ask("how long is left on the timer")).lower()


async def test_a_question_that_is_taken_back_is_not_answered_again(assistant):
    await assistant.hear("Jarvis, what time is it?", 0.5)
    await assistant.hear("Oh, never mind.", 5)
    assert [turn["outcome"] for turn in assistant.named("turn_done")] == ["interrupted"]


async def test_an_answer_is_amended_after_a_pause_too(assistant):
    await assistant.exchange("Jarvis, set a timer.")
    await assistant.hear("One hour.", then=0.9)
    await assistant.hear("And twenty minutes.", then=6)
    assert assistant.texts("spoken")[-1] == "Timer set for 1 hour and 20 minutes."
    assert (await assistant.typed.ask("what timers are running")).count("left") == 1


async def test_words_after_a_correction_never_undo_an_earlier_change(assistant):
    await assistant.typed.ask("add milk to the shopping list")
    await assistant.exchange("Jarvis, set a timer for five minutes.")
    await assistant.hear("Jarvis, no, make that one hour.", then=0.9)
    await assistant.hear("And twenty minutes.", then=6)
    assert "milk" in await assistant.typed.ask("what is on the shopping list")


async def test_an_alarm_gets_the_days_that_follow_a_pause(assistant):
    await assistant.hear("Jarvis, wake me at 7 am.", then=0.8)
    await assistant.hear("Every weekday.", then=6)
    said = await assistant.typed.ask("what alarms do I have")
    assert said.count("There is") == 1
    assert "every weekday" in said


@pytest.mark.parametrize("words", ["And what time is it?", "And then she left the house."])
async def test_other_words_after_a_pause_leave_the_request_as_it_was(assistant, words):
    await assistant.hear("Jarvis, set a timer for one hour.", then=0.8)
    await assistant.hear(words, then=8)
    assert [call for call in assistant.calls() if call[0] != "get_time"] == [
        ("set_timer", {"seconds": 3600})
    ]


async def test_a_question_for_the_model_is_asked_again_whole(assistant):
    assistant.model.will([3, "Too early."], "Long.")
    await assistant.hear("Jarvis, how long is a flight?", then=1)
    await assistant.hear("From Oslo to Lima?", then=5)
    assert assistant.texts("heard")[-1] == "how long is a flight from Oslo to Lima?"
    assert assistant.texts("spoken") == ["Long."]


async def test_what_cannot_be_undone_waits_out_the_pause_and_is_done_once(start):
    @tool(examples=["order a large tea with lemon", "order a tea"])
    async def order_tea(
        size: Literal["small", "large"] = "small", extra: Literal["", "lemon", "milk"] = ""
    ) -> str:
        """Order tea."""
        return "Ordered."

    async with start(tea=plugin(register_tools=lambda: [order_tea])) as assistant:
        await assistant.hear("Jarvis, order a large tea", then=0.9)
        await assistant.hear("with milk.", then=5)
    assert assistant.calls() == [("order_tea", {"size": "large", "extra": "milk"})]


@pytest.mark.parametrize(
    "words",
    [
        "My password is swordfish.",
        "The door code is four seven one one.",
        "Did you feed the cat?",
        "Pass me the salt.",
        "I think we should tell her tomorrow.",
    ],
)
async def test_other_talk_after_an_answer_reaches_no_event_and_no_model(assistant, words):
    assistant.model.will("Paris.")
    await assistant.exchange("Jarvis, what is the capital of France?")
    await trio.sleep(1)
    await assistant.hear(words, then=3)
    assert [(e["reason"], e["text"]) for e in assistant.named("ignored")] == [("not_addressed", "")]
    assert len(assistant.model.prompts) == len(assistant.named("heard")) == 1


@pytest.mark.parametrize(
    ("reply", "words", "is_taken"),
    [
        ("Paris.", "And Germany?", True),
        ("Paris.", "How big is it?", True),
        ("Paris.", "Why?", True),
        ("Paris.", "What is the population?", True),
        ("Paris.", "Are you sure?", True),
        ("Paris.", "Tell me more.", True),
        ("Paris.", "When was Paris founded?", True),
        ("Paris.", "Where did you put it?", False),
        ("Paris.", "Where are my keys?", False),
        ("Paris.", "Put it on the table.", False),
        ("Paris.", "And then he fell over.", False),
        ("Paris.", "What do you want for dinner?", False),
        ("Paris. Would you like to know more?", "Yes, please.", True),
        ("Paris. Would you like to know more?", "My password is swordfish.", False),
        ("Paris. Which city is next?", "Lyon.", True),
        ("Paris. Which city is next?", "The bank has my old address.", False),
    ],
)
def test_only_what_leans_on_the_exchange_follows_on(reply, words, is_taken):
    assert follows_on(words, "What is the capital of France?", reply) is is_taken


@pytest.mark.parametrize("hours", [[7], [7, 8]])
async def test_a_deletion_without_the_name_is_asked_about_once(assistant, hours):
    for hour in hours:
        await assistant.typed.ask(f"set an alarm for {hour} am")
    await assistant.exchange("Jarvis, what time is it?")
    await trio.sleep(1)
    assert (await assistant.exchange("Cancel all alarms.")).startswith("Shall I")
    assert "7 AM" in await assistant.typed.ask("what alarms do I have")
    assert (await assistant.exchange("Yes.")).startswith("Cancelled")


async def test_what_was_just_made_is_cancelled_without_the_name_or_a_question(assistant):
    await assistant.exchange("Jarvis, set a timer for ten minutes.")
    await trio.sleep(1)
    assert "Shall I" not in await assistant.exchange("Cancel that timer.")
    assert "left" not in await assistant.typed.ask("what timers are running")


async def test_a_pause_in_a_deletion_without_the_name_does_not_spare_the_question(assistant):
    await assistant.typed.ask("set an alarm for 7 am")
    await assistant.exchange("Jarvis, what time is it?")
    await trio.sleep(1)
    await assistant.hear("Cancel the alarm", then=0.9)
    await assistant.hear("for 7 am.", then=8)
    assert assistant.texts("heard")[-1] == "Cancel the alarm for 7 am."
    assert "7 AM" in await assistant.typed.ask("what alarms do I have")
