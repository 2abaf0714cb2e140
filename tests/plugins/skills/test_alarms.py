from datetime import datetime

import pytest
import trio

from roomtone import Moment


@pytest.mark.parametrize("eve", [datetime(2026, 3, 6, 22), datetime(2026, 10, 30, 22)])
async def test_a_daily_alarm_keeps_its_clock_time_across_daylight_saving(move_to, start, wall, eve):
    wall.set(eve)
    async with start() as assistant:
        await assistant.typed.ask("wake me up every day at 7")
    for day in (1, 2):
        morning = datetime.fromordinal(eve.toordinal() + day).replace(hour=6, minute=59, second=50)
        wall.set(morning)
        async with start() as assistant:
            await trio.sleep(5)
            assert not assistant.named("notice")
            await trio.sleep(10)
            assert assistant.texts("notice") == ["This is your 7 AM alarm."]
            await assistant.hear("Stop.", then=2)


@pytest.mark.parametrize(
    "sentence",
    [
        "Remind me to go to Sam's at 5 pm.",
        "remind me at 5 p.m. to go to Sam's",
        "Remind me to go to Sam's in 3 hours",
    ],
)
async def test_a_reminder_keeps_its_words(move_to, assistant, wall, sentence):
    wall.set(datetime(2026, 3, 6, 14))
    assert await assistant.typed.ask(sentence) == "I'll remind you to go to Sam's at 5 PM today."
    assert "to go to Sam's at 5 PM" in await assistant.typed.ask("what reminders do I have")
    assert "Cancelled" in await assistant.typed.ask("cancel the 5 pm reminder")


async def test_asking_twice_for_one_alarm_does_not_ring_twice(assistant):
    await assistant.typed.ask("set an alarm for 6 am")
    await assistant.typed.ask("wake me at 6")
    assert (await assistant.typed.ask("what alarms do I have")).count("alarm") == 1


async def ring(assistant, wall, request):
    wall.set(datetime(2026, 3, 6, 6, 59, 55))
    await assistant.typed.ask(request)
    await trio.sleep(15)
    assert assistant.device.sounding


@pytest.mark.parametrize("verb", ["cancel", "turn off"])
async def test_ending_the_alarm_that_rings_spares_tomorrows(assistant, wall, verb):
    await ring(assistant, wall, "wake me up every day at 7")
    assert await assistant.exchange(f"Jarvis, {verb} the alarm.") == "Alarm stopped."
    assert "7 AM every day" in await assistant.typed.ask("is there an alarm set")
    await trio.sleep(31)
    assert "the next one, or all" in await assistant.typed.ask(f"{verb} the alarm")


@pytest.mark.parametrize(("words", "seconds"), [("snooze", 600), ("snooze for two minutes", 120)])
async def test_a_snoozed_reminder_rings_again_with_its_words(assistant, wall, words, seconds):
    assert "has just rung" in await assistant.typed.ask(words)
    await ring(assistant, wall, "remind me at 7 am to stir")
    assert "Snoozing" in await assistant.exchange(f"Jarvis, {words}.")
    wall.jump(seconds - 15)
    await trio.sleep(5)
    assert not assistant.device.sounding
    await trio.sleep(15)
    assert assistant.texts("notice") == ["This is your reminder to stir."] * 2


async def test_a_snoozed_alarm_keeps_its_name(assistant, wall):
    await ring(assistant, wall, "set an alarm called vitamins for 7 am")
    assert "Snoozing" in await assistant.exchange("Jarvis, snooze.")
    assert "vitamins alarm at 7:10" in await assistant.typed.ask("what alarms do I have")


WEEKDAYS = "set an alarm for 7 am every weekday"


@pytest.mark.parametrize(
    ("given", "request_"),
    [
        (WEEKDAYS, "cancel the 7 pm alarm"),
        (WEEKDAYS, "cancel the alarm for 7 am on Saturday"),
        (WEEKDAYS, "cancel the gym alarm"),
        (WEEKDAYS, "don't cancel my alarm"),
        (WEEKDAYS, "did you cancel my alarm?"),
        ("remind me at 8 pm to lock up", "cancel the 8 am alarm"),
        ("remind me at 8 pm to lock up", "cancel the 8 pm alarm"),
        ("remind me at 8 pm to test the smoke alarm", "cancel all alarms"),
    ],
)
async def test_an_alarm_goes_only_if_all_that_was_said_fits_it(household, given, request_):
    await household.say(given)
    before = await household.stored()
    assert before["alarms"] or before["reminders"]
    assert "Cancelled" not in await household.say(request_, "yes")
    assert await household.stored() == before


async def test_of_two_alarms_at_seven_the_evening_one_can_be_cancelled(household):
    await household.say("set an alarm for 7 am", "set an alarm for 7 pm")
    assert await household.say("cancel the 7 pm alarm") == "Cancelled the alarm at 7 PM today."


@pytest.mark.parametrize(("answer", "first"), [("just the next one", ["05"]), ("all of them", [])])
async def test_turning_off_a_series_asks_how_much_of_it(household, answer, first):
    assert "next one, or all" in await household.say(WEEKDAYS, "turn off the alarm")
    await household.say(answer)
    assert [alarm["rings"][0][8:10] for alarm in (await household.stored())["alarms"]] == first


@pytest.mark.parametrize(
    ("lines", "rings"),
    [
        (["remind me at 8 pm to take my pills every day"], "03-03 20:00, 03-04 20:00, 03-05 20:00"),
        (["remind me at 5 pm to call the dentist tomorrow"], "03-04 17:00"),
        (["remind me at 5 pm to call the dentist on Thursday"], "03-05 17:00"),
        (["remind me at 5 pm to call the dentist on January 5th"], "01-05 17:00"),
        (["remind me next Tuesday at 6 pm to call the bank"], "03-10 18:00"),
        (["remind me tomorrow at 5 to start dinner"], "03-04 17:00"),
        (["remind me tomorrow morning to post it"], "03-04 09:00"),
        (["remind me to call mum", "at five"], "03-03 17:00"),
        (["remind me to call mum", "em, let's say Thursday at two"], "03-05 14:00"),
        (["set a reminder for 3 p.m. today", "to stretch"], "03-03 15:00"),
        (["wake me at half six"], "03-04 06:30"),
        (["wake me on Friday at 5 am", "make the alarm half an hour later"], "03-06 05:30"),
        (["wake me on Friday at 5 am", "no, twenty minutes earlier"], "03-06 04:40"),
        ([WEEKDAYS, "make that an hour later"], "03-04 08:00, 03-05 08:00, 03-06 08:00"),
        (["set an alarm for 7 am", "change my alarm to 6:15"], "03-04 06:15"),
        (["set an alarm for 7:30 am", "when is my alarm", "make it seven"], "03-04 07:00"),
        ([WEEKDAYS, "turn off my alarm for tomorrow"], "03-05 07:00, 03-06 07:00, 03-09 07:00"),
    ],
)
async def test_no_part_of_a_time_is_dropped(household, lines, rings):
    await household.say(*lines)
    stored = await household.stored()
    (alarm,) = stored["alarms"] + stored["reminders"]
    assert ", ".join(ring[5:] for ring in alarm["rings"]) == rings


async def test_a_second_alarm_keeps_the_day_and_the_half_of_the_first(household):
    said = await household.say("set an alarm for 6 am tomorrow", "and another one at 6:15")
    assert said == "Alarm set for 6:15 AM tomorrow."


@pytest.mark.parametrize("words", ["make that Sunday, same time", "make it Sunday, nobody is in"])
async def test_a_new_time_does_not_rewrite_a_reminders_words(household, words):
    said = await household.say("remind me on Saturday at 2 p.m. to sow the beans", words)
    assert said == "I'll remind you to sow the beans at 2 PM on Sunday."


async def test_an_alarm_has_a_name(household):
    await household.say("set an alarm called vitamins for 8 am every day", WEEKDAYS)
    assert "vitamins alarm at 8 AM every day" in await household.say("cancel the vitamins alarm")


async def test_a_reminder_does_not_swallow_a_second_request(household):
    said = await household.say("remind me at 7 pm to call dad and turn the volume down")
    assert said == "I'll remind you to call dad at 7 PM today. Volume 55 percent."


async def test_a_reminder_past_the_limit_names_it(household):
    assert "300" in await household.say("remind me at 5 pm to buy " + "wool " * 62)
    assert not (await household.stored())["reminders"]


@pytest.mark.parametrize(
    "zones", [("America/Los_Angeles", "America/New_York"), ("America/New_York", "America/Denver")]
)
async def test_a_daily_alarm_goes_by_the_wall_clock_after_a_journey(start, wall, move_to, zones):
    move_to(zones[0])
    wall.set(datetime(2026, 3, 3, 14))
    async with start() as assistant:
        await assistant.typed.ask("wake me up every day at 7")
    move_to(zones[1])
    wall.set(datetime(2026, 3, 4, 6, 59, 50))
    async with start() as assistant:
        await trio.sleep(5)
        assert not assistant.named("notice")
        await trio.sleep(10)
        assert assistant.texts("notice") == ["This is your 7 AM alarm."]


async def test_a_clock_that_was_days_ahead_does_not_silence_a_daily_alarm(household, wall):
    await household.say("wake me up every day at 7")
    wall.jump(2 * 86_400)
    await trio.sleep(20)
    wall.set(datetime(2026, 3, 3, 15))
    await trio.sleep(2)
    wall.set(datetime(2026, 3, 4, 6, 59, 58))
    await trio.sleep(5)
    assert household.texts("notice")[-1] == "This is your 7 AM alarm."


async def test_in_the_repeated_hour_an_alarm_is_not_put_off_for_a_day(household, wall):
    wall.set(datetime(2026, 11, 1, 1, 10, fold=1))
    await household.say("set an alarm for 1:45 am")
    wall.jump(35 * 60 - 10)
    await trio.sleep(5)
    assert not household.named("notice")
    await trio.sleep(10)
    assert household.texts("notice") == ["This is your 1:45 AM alarm."]


@pytest.mark.parametrize("reason", ["she'll be at tea", "they'd be out", "he's not back"])
async def test_a_contraction_in_the_reason_does_not_lose_a_correction(household, reason):
    said = await household.say("remind me at six tonight to ring Pat", f"make that seven, {reason}")
    assert "7 PM" in said


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("my tablets", "about my tablets"),
        ("Sam's birthday", "about Sam's birthday"),
        ("the rent is due", "that the rent is due"),
        ("I'm on call", "that I'm on call"),
        ("call Sam", "to call Sam"),
        ("about the bins", "about the bins"),
    ],
)
async def test_only_a_task_is_a_reminder_to_do_something(household, words, said):
    result = await household.typed.call("set_alarm", {"when": "5 pm", "reminder": words})
    assert result.text == f"I'll remind you {said} at 5 PM today."


@pytest.mark.parametrize(
    ("name", "arguments", "start_of_phrase"),
    [
        ("set_alarm", {"when": Moment(60), "reminder": "", "name": "early"}, "set an early alarm"),
        ("set_timer", {"seconds": 60, "name": "egg"}, "set an egg timer"),
    ],
)
async def test_a_name_with_a_vowel_first_is_asked_about_with_an(
    assistant, name, arguments, start_of_phrase
):
    (tool,) = (tool for tool in assistant.app.tools.offered() if tool.name == name)
    assert tool.implementation.phrase(arguments).startswith(start_of_phrase)
