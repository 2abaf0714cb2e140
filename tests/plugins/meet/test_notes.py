import pytest
import trio

from roomtone_plugins.meet.view import Row
from tests.plugins.meet.meeting import OWNER

BUDGET = "the budget is not approved yet"


async def caption(meeting, *updates):
    """Each update is the seconds until it comes, and the owner's row as it then reads."""
    for gap, text in updates:
        await trio.sleep(gap)
        meeting.rows = [Row(1, OWNER, text)]
    await trio.sleep(8)


@pytest.mark.parametrize("stall", [1.1, 2.8])
@pytest.mark.parametrize("mark", ["", "."])
async def test_a_note_keeps_its_second_half_when_captions_stall(call, meeting, stall, mark):
    await caption(
        meeting,
        (0, "Jarvis, note"),
        (0.4, "Jarvis, note the"),
        (0.5, f"Jarvis, note the budget{mark}"),
        (stall, f"Jarvis, note {BUDGET}."),
    )
    assert await call.lines("note") == [(OWNER, f"{BUDGET}.")]
    assert (call.spoken[1:], await call.lines("talk")) == (["Noted."], [])


async def test_a_question_at_meets_pace_is_one_turn(call, meeting):
    start = "Jarvis, what is the capital"
    await caption(meeting, (0, "Jarvis"), (0.5, f"{start}?"), (1.1, f"{start} of France?"))
    assert call.assistant.texts("heard") == ["what is the capital of France?"]


async def test_a_sentence_that_begins_with_stop_is_not_cut_off_there(call, meeting):
    await call.answer_to("Bob", "Jarvis, what's on Ada's calendar?")
    await call.answer_to(OWNER, "Allow.")
    await caption(meeting, (0, "Stop"), (1.1, "Stop listening to Bob."))
    assert call.spoken[-1] == "Revoked for Bob."


async def test_a_listeners_murmur_does_not_cut_a_note_in_two(call, meeting):
    await meeting.say(OWNER, "Jarvis, note the budget")
    await meeting.say("Bob", "Mhm.")
    await meeting.say(OWNER, "is not approved yet", then=5)
    assert await call.lines("note") == [(OWNER, BUDGET)]


async def test_the_next_sentence_is_no_part_of_a_note(call, meeting):
    await meeting.say(OWNER, f"Jarvis, note {BUDGET}.", then=2)
    await meeting.say(OWNER, "Next item.", then=5)
    assert await call.lines("note") == [(OWNER, f"{BUDGET}.")]


@pytest.mark.parametrize(
    ("words", "kind"),
    [
        ("make a note of that", "note"),
        ("note that down", "note"),
        ("add an action item for that", "action_item"),
    ],
)
async def test_a_note_of_that_is_the_previous_remark(call, meeting, words, kind):
    await meeting.say("Bob", "I will fix the build.", then=2)
    await meeting.say("Eve", "Okay, great.", then=2)
    assert await call.answer_to(OWNER, f"Jarvis, {words}.") == "Noted what Bob said."
    assert await call.lines(kind) == [(OWNER, "Bob: I will fix the build.")]


async def test_that_may_be_what_was_said_in_the_same_breath(call):
    await call.answer_to("Bob", "I will fix the build.", 2)
    await call.answer_to(OWNER, "We ship on Friday. Jarvis, make a note of that.")
    assert await call.lines("note") == [(OWNER, "We ship on Friday.")]
    assert (await call.lines("talk"))[-1] == (OWNER, "We ship on Friday.")


async def test_with_nothing_to_note_it_asks_and_takes_only_that_persons_answer(call):
    assert await call.answer_to(OWNER, "Jarvis, note that down.", 4) == "What should I note?"
    await call.answer_to("Eve", "Eve gets a raise.", 2)
    assert await call.answer_to(OWNER, "We ship on Friday.") == "Noted."
    assert await call.lines("note") == [(OWNER, "We ship on Friday.")]
