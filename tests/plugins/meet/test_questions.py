"""What is awaited in a call: an approval, a guest's admission, and a turn to be answered."""

import pytest
import trio

from tests.plugins.meet.meeting import OWNER

TIMER = "Jarvis, set a timer for five minutes."
PRIVATE = "Jarvis, what's on Ada's calendar?"


async def admit(call, guest):
    await call.answer_to(guest, PRIVATE, 25)
    assert await call.answer_to(OWNER, "Allow.", 4) == f"Go ahead, {guest}."


async def approve(call):
    await call.choose("approval", "Once")
    await trio.sleep(15)
    assert "Timer set for 5 minutes." in " ".join(call.spoken)


@pytest.mark.parametrize("yes", ["Yes, go ahead.", "Jarvis, yes, go ahead.", "Allow it."])
async def test_a_yes_to_the_owners_card_admits_no_guest_and_cancels_nothing(call, yes):
    await call.answer_to("Bob", PRIVATE)
    await call.answer_to(OWNER, TIMER)
    await call.answer_to(OWNER, yes)
    assert "outside the call" in (await call.lines("reply"))[-1][1]
    await approve(call)
    assert "only Ada Lovelace" in await call.answer_to("Bob", TIMER)


@pytest.mark.parametrize("asker", ["Eve", "Bob"])
async def test_a_yes_to_a_persons_question_admits_no_guest(call, asker):
    await call.answer_to("Bob", PRIVATE)
    await call.answer_to(asker, "Can I share my screen?", 3)
    assert not await call.answer_to(OWNER, "Yes, go ahead.")
    assert await call.answer_to(OWNER, "Allow.") == "Go ahead, Bob."


async def test_a_guest_can_be_allowed_by_name_while_a_card_is_up(call):
    await call.answer_to("Bob", PRIVATE)
    await call.answer_to(OWNER, TIMER)
    await call.answer_to(OWNER, "Allow Bob.")
    await approve(call)
    assert (await call.record())["admitted"] == ["Bob"]


@pytest.mark.parametrize(
    ("speaker", "words"),
    [
        (OWNER, "Jarvis, note that we ship on Friday."),
        (OWNER, "Jarvis."),
        (OWNER, "Jarvis, stop listening to Bob."),
        ("Eve", "Stop."),
        ("Bob", "Jarvis, stop."),
    ],
)
async def test_the_owners_card_outlasts_what_is_no_new_request(call, speaker, words):
    await admit(call, "Bob")
    await call.answer_to(OWNER, TIMER, 0.5)
    await call.answer_to(speaker, words)
    await approve(call)


async def test_one_admitted_guest_cannot_displace_the_card_of_another(call):
    await admit(call, "Bob")
    await admit(call, "Eve")
    await call.answer_to("Bob", TIMER)
    await call.answer_to("Eve", "Jarvis, what time is it?")
    await approve(call)
    assert call.spoken[-1].startswith("It's")


async def test_a_card_that_a_new_request_displaces_is_owned_up_to(call):
    await call.answer_to(OWNER, TIMER)
    assert "dropped" in await call.answer_to(OWNER, "Jarvis, what time is it?", 15)
    assert "set a timer for 5 minutes" in call.assistant.texts("notice")[-1]


async def test_guests_who_ask_during_a_slow_approval_are_answered_afterwards(call, meeting):
    call.model.will("For Bob.", "For Eve.")
    await call.answer_to(OWNER, TIMER, 3)
    await meeting.say("Bob", "Jarvis, why is the sky blue?", then=2)
    await meeting.say("Eve", "Jarvis, why is grass green?", then=2)
    await meeting.say("Mallory", PRIVATE, then=40)
    await approve(call)
    assert call.spoken[-3:-1] == ["For Bob.", "For Eve."]
    assert "only Ada Lovelace" in call.spoken[-1]


async def test_escape_also_drops_the_questions_that_wait(call):
    await call.answer_to(OWNER, TIMER, 3)
    await call.answer_to("Bob", "Jarvis, why is the sky blue?")
    await call.assistant.controls.stop("escape")
    await trio.sleep(10)
    assert not call.model.prompts


async def test_a_reply_is_filed_before_the_remarks_made_during_it(call, meeting):
    call.model.will("Once upon a time there was a very long story that went on and on and on.")
    await meeting.say(OWNER, "Jarvis, tell a story.", then=2.5)
    await meeting.say("Bob", "How dull.", then=10)
    assert [line["kind"] for line in (await call.record())["lines"]][1:] == [
        *("request", "reply", "talk")
    ]


async def test_what_it_says_while_a_card_is_up_is_filed_once_and_in_its_place(call):
    await call.answer_to(OWNER, TIMER)
    await call.answer_to(OWNER, "Jarvis, note that we ship.")
    await approve(call)
    assert [line["text"] for line in (await call.record())["lines"]][2:] == [
        *("I'm waiting for approval outside the call.", "we ship.", "Noted."),
        "Timer set for 5 minutes.",
    ]
