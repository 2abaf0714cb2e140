import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roomtone.dialogue.answering import WITHDRAWN
from roomtone.understanding.breaks import withdraws

GIVEN = ["set a rice timer for ten minutes", "set an alarm for 6:30 am", "add tea to my list"]


@pytest.mark.parametrize(
    "words",
    [
        "I was going to have you add cake but forget it we're being good",
        "add paper towels actually scratch that there's a whole pack in the garage",
        "remind me at four to oh never mind she's just texted",
        "remind me at five to call dad actually don't bother he's away",
        "remember that the gate code is no hang on forget it they're changing it anyway",
        "Set an alarm for 4 in the morning. Just kidding.",
        "Cancel the rice timer. No, leave it.",
        "set an alarm for seven, no, delete it",
        "dim the lights, no, scratch that",
    ],
)
async def test_an_order_that_is_taken_back_does_nothing_and_asks_no_model(assistant, words):
    for line in GIVEN:
        await assistant.typed.ask(line)
    made = assistant.calls()
    assert await assistant.typed.ask(words) == WITHDRAWN
    assert assistant.calls() == made


@pytest.mark.parametrize(
    "words",
    [
        "Wake me up at 6:45 tomorrow. Oh, hang on, no, it's a holiday.",
        "add milk to the shopping list oh no wait there's a whole one in the door",
        "cancel the rice timer wait no let it run",
        "take tea off the list, I've changed my mind",
        "Alarm for 8 on Saturday morning. Nope, sod it, I'm having a lie-in.",
        "so then he says to the barman remind me at ten to go home",
    ],
)
async def test_a_request_that_may_have_been_taken_back_is_asked_about(household, words):
    await household.say(*GIVEN)
    before = await household.stored()
    assert (await household.say(words)).startswith("Shall I")
    assert await household.stored() == before
    await household.say("yes")
    assert await household.stored() != before


@pytest.mark.parametrize(
    ("words", "reply"),
    [
        (
            "Remind me at 5 to stir. Never mind, set a timer for two hours.",
            "Timer set for 2 hours.",
        ),
        ("set a timer for ten minutes, scratch that, twenty", "Timer set for 20 minutes."),
        ("add bread, no wait, we need eggs", "Added eggs to the shopping list."),
        ("add milk and eggs, actually forget the eggs", "Added milk to the shopping list."),
        ("Add milk to the shopping list. No rush.", "Added milk to the shopping list."),
        (
            "set an alarm for 7 am and add oats to the shopping list oh forget the alarm",
            "Added oats to the shopping list.",
        ),
        ("Cancel my alarm. Actually, don't, just move it to 8 am.", "It's now an alarm at 8 AM"),
        ("They look done to me. Cancel that one.", "Cancelled the rice timer."),
        ("Absolutely not. Undo that.", "Cancelled the rice timer."),
        ("Pause the timer, someone's at the door.", "Rice timer paused."),
        ("cancel the rice timer we're not having any", "Cancelled the rice timer."),
        ("add no added sugar squash to the shopping list", "Added no added sugar squash to"),
        ("Actually, twelve minutes is better.", "Rice timer set for 12 minutes."),
        ("Oh, the bag says twelve. Make it twelve.", "Rice timer set for 12 minutes."),
        ("that's wrong, scratch that", "Cancelled the rice timer."),
    ],
)
async def test_only_what_is_still_wanted_is_done(household, words, reply):
    assert (await household.say(GIVEN[1], GIVEN[0], words)).startswith(reply)


@pytest.mark.parametrize(
    "text",
    [
        "to tell Sam sorry I can't come",
        "to phone the dentist and just cancel it",
        "to ask the courier to leave it",
        "to tell Sam I'm late",
        "to check the subscription, cancel it if unused",
    ],
)
async def test_dictation_that_sounds_like_a_second_thought_is_kept_whole(household, text):
    if (await household.say(f"remind me at six {text}")).endswith("?"):
        await household.say("yes")
    assert [each["has"] for each in (await household.stored())["reminders"]] == [text]


async def test_an_answer_can_be_taken_back_too(household):
    assert await household.say("remind me to call dad", "at five, no, never mind") == "Okay."
    assert (await household.stored())["reminders"] == []


async def test_a_mistake_given_as_a_reason_is_no_undo(household):
    await household.say("note that the slater is coming on Friday")
    await household.say("Delete the note about the slater, that was a mistake.")
    assert (await household.stored())["notes"] == []


async def test_a_no_in_a_reminder_is_never_dropped(household):
    await household.say("remind me tomorrow at eight am no breakfast before the test", "yes")
    assert "no breakfast" in (await household.stored())["reminders"][0]["has"]


@pytest.mark.parametrize(
    ("section", "words"),
    [
        ("alarms", "delete the 6:30 am alarm and delete the 9 am one"),
        ("alarms", "delete the 6:30 am alarm and delete that 9 am alarm too"),
        ("timers", "cancel the rice timer and cancel the pasta one"),
    ],
)
async def test_a_second_deletion_with_a_pronoun_does_not_replace_the_first(
    household, section, words
):
    await household.say(*GIVEN, "set an alarm for 9 am", "set a pasta timer for 9 minutes", words)
    assert (await household.stored())[section] == []


async def test_a_reason_for_a_deletion_deletes_no_second_record(household):
    await household.say("set an alarm for 6:30 am", "set an alarm for 7:30 am")
    reply = await household.say("Cancel the 6:30 alarm, I don't need it any more.")
    assert reply == "Cancelled the alarm at 6:30 AM tomorrow."


@pytest.mark.parametrize(
    "words",
    [
        "I'd rather you didn't wake me at 7 on Sunday.",
        "my boss goes remind me on friday to send it",
        "don't flip a coin",
        "who invented the coin toss",
        "don't forget the eggs",
    ],
)
async def test_an_action_that_is_only_mentioned_is_not_done(household, words):
    await household.say(words)
    assert {name for name, _ in household.calls()} <= {"recall"}  # It tries any question.


@pytest.mark.parametrize("name", ["to do", "to-do", "todo"])
async def test_the_to_do_list_needs_no_confirmation_however_it_is_spelt(household, name):
    assert await household.say(f"put oil on the {name} list") == "Added oil to the to do list."


@settings(derandomize=True, deadline=None)
@given(
    st.sampled_from([*GIVEN, "note that the meter says 48210", "clear the shopping list"]),
    st.sampled_from([" ", ", ", ". "]),
    st.sampled_from(["no", "oh", "actually", "hang on", "no wait", "ah sorry"]),
    st.sampled_from(["never mind", "forget it", "don't", "leave it", "ignore me", "scrap that"]),
    st.sampled_from(["", "I've done it", "there's no time", "it's too late"]),
)
def test_any_signal_with_any_retraction_withdraws_any_request(asked, gap, signal, takes, reason):
    assert withdraws(gap.join([asked, signal, takes, reason]).strip(" ,"))
